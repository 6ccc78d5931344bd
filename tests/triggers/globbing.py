"""A glob matcher that tries every way, for the real one to be checked against."""

from functools import cache


def slow_glob(pattern, text):
    @cache
    def fits(p, t):
        rest, left = pattern[p:], text[t:]
        stars = len(rest) - len(rest.lstrip("*"))
        if (
            stars > 1
            and rest[stars:].startswith("/")
            and pattern[:p][-1:] in ("", "/")
            and fits(p + stars + 1, t)
        ):
            return True
        if stars:
            reach = len(left if stars > 1 else left.partition("/")[0])
            return any(fits(p + stars, t + taken) for taken in range(reach + 1))
        if not rest or not left:
            return rest == left
        return (left[0] != "/" if rest[0] == "?" else rest[0] == left[0]) and fits(p + 1, t + 1)

    return fits(0, 0)
