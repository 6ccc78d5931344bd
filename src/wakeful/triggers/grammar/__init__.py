"""Turning a sentence into a rule, with no model. `sentences` is the way in.

A sentence is split into `words`. `tokens` says what each run of words could be, with the project's own
`names` and with `typos` mended. `parser` finds every way in which the files in `forms/` account for all of
the words, `meaning` makes a rule of each way, and the sentence is accepted if they agree.
"""
