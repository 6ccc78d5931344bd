"""The data folder, the browser and the sandbox."""

import os
from pathlib import Path

from wakeful.doctor.diagnoses import Diagnosis, fault, off, ok, warning
from wakeful.fetch.browser_pool import NoBrowser, Pool, playwright_error
from wakeful.projects.secrets import Vault
from wakeful.tools.extensions.sandbox import why_not


def data_folder(folder: Path) -> Diagnosis:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.R_OK | os.W_OK | os.X_OK)):
        return fault(
            "Data folder", f"{nearest} is not a folder that this user can write. Choose another with --data."
        )
    if nearest != folder:
        return off("Data folder", f"{folder} does not exist yet. `wakeful serve` makes it.")
    return ok("Data folder", str(folder))


def key_in(folder: Path) -> tuple[Diagnosis, Vault | None]:
    """Never makes one."""
    path = folder / "secret.key"
    if not os.access(path, os.F_OK):
        return off("Key", f"There is no {path.name}. `wakeful serve` makes one."), None
    try:
        vault = Vault(folder)
    except OSError as error:
        return fault("Key", f"{path} cannot be read: {error.strerror}. Give it to this user."), None
    except ValueError:
        remedy = "Put back a copy, or delete it and enter each secret again."
        return fault("Key", f"{path} is damaged. {remedy}"), None
    if path.stat().st_mode & 0o077:
        return warning("Key", f"Other users may read {path}. Run `chmod 600` on it."), vault
    return ok("Key", f"{path.name} can be read only by its owner."), vault


async def browser(program: str | None) -> Diagnosis:
    pool = Pool(program)
    try:
        async with pool.page():
            return ok("Browser", "It opened a blank page.")
    except NoBrowser as error:
        return (fault if program else off)(
            "Browser", str(error).replace("This page needs", "Some pages need")
        )
    except playwright_error():
        return fault("Browser", "It started, but opened no page. Install it again, or set WAKEFUL_CHROMIUM.")
    finally:
        await pool.close()


async def sandbox() -> Diagnosis:
    reason = await why_not()
    return off("Sandbox", reason) if reason else ok("Sandbox", "Agents can be given a shell.")
