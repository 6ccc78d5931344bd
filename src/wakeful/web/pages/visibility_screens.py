"""How often AI answers name and cite the site."""

from wakeful.library.visibility.answers import answers_of, list_measurements
from wakeful.library.visibility.rates import by_prompt, standings
from wakeful.library.visibility.settings import load_brands, load_settings
from wakeful.store.paging import Paging
from wakeful.store.transactions import Reader
from wakeful.web.pages.routing import Drawing, ScreenRouter, Visit, in_frame

router = ScreenRouter()


@router.screen("/projects/{id}/visibility")
def visibility(db: Reader, visit: Visit, id: str) -> Drawing:
    measurements = list_measurements(db, id, Paging(limit=12)).items
    shown = next((one for one in measurements if visit.query.get("run") in (None, one.run_id)), None)
    groups = by_prompt(answers_of(db, shown.run_id)) if shown else {}
    own = load_brands(db, id)[:1]
    return in_frame(
        db,
        visit,
        "visibility",
        id,
        settings=load_settings(db, id),
        measurements=measurements,
        shown=shown,
        prompts=[(prompt, standings(answers, own)[0], answers) for prompt, answers in groups.items()],
    )
