"""Signing in and out."""

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from wakeful.errors import NotAuthorised
from wakeful.projects import sign_ins
from wakeful.web.gate import session_cookie
from wakeful.web.pages.rendering import render
from wakeful.web.services import Parts

router = APIRouter()


@router.get("/sign-in")
async def ask_for_a_link() -> Response:
    return render("sign_in", spent=False)


@router.get("/sign-in/{code}")
async def sign_in(request: Request, parts: Parts, code: str) -> Response:
    cookie, home = session_cookie(parts.addresses), RedirectResponse("/", 303)
    try:
        session = await parts.db.write(sign_ins.sign_in, code)
    except NotAuthorised:
        is_in = await parts.db.read(sign_ins.is_signed_in, request.cookies.get(cookie, ""))
        return home if is_in else render("sign_in", 401, spent=True)
    life = int(sign_ins.SESSION_LIFE.total_seconds())
    home.set_cookie(cookie, session, max_age=life, httponly=True, secure=parts.addresses.is_secure)
    return home


@router.post("/sign-out")
async def sign_out(request: Request, parts: Parts) -> Response:
    cookie, away = session_cookie(parts.addresses), RedirectResponse("/sign-in", 303)
    await parts.db.write(sign_ins.sign_out, request.cookies.get(cookie, ""))
    away.delete_cookie(cookie)
    return away
