from wakeful.cli.forms import ask, show


def test_a_change_is_shown_and_left_for_the_app(capsys):
    need = {"kind": "change", "title": "Mend", "detail": {"changeId": "chg_1", "diff": "-old\n+new"}}

    show(need)

    assert "-old\n+new\n    Review it in the app, at /changes/chg_1" in capsys.readouterr().out
    assert ask(need) is None
