"""The part of the API in which a language model reviews. No request can choose the model or its address."""

from urllib.parse import urlsplit

from fastapi import APIRouter, HTTPException

from suchlike.dictionary.changes import Change
from suchlike.reports import OnProgress
from suchlike.web.schemas import ChangeView, ModelRequest, ModelView
from suchlike.web.tasks import Ending, Task
from suchlike.web.workspace import CurrentWorkspace

router = APIRouter(tags=["model"])

_STOPPED = "Stopped. The dictionary is as it was, and the answers so far are cached."


@router.get("/model")
def show_model(workspace: CurrentWorkspace) -> ModelView | None:
    """Null if the server was started without one."""
    if (model := workspace.model) is None:
        return None
    host, task = urlsplit(model.url).netloc, workspace.model_tasks.latest
    return ModelView(name=model.name, host=host, requests=model.requests, task=task)


@router.delete("/model/task", status_code=204)
def stop_model(workspace: CurrentWorkspace) -> None:
    workspace.model_tasks.stop()


@router.post("/dictionaries/{name}/model", status_code=202)
def ask_model(workspace: CurrentWorkspace, name: str, body: ModelRequest) -> Task:
    """Start a review. Its decisions replace the model's earlier ones."""
    dictionary, model = workspace.dictionary(name), workspace.model
    if model is None:
        raise HTTPException(409, "This server has no language model. It is given one when it is started.")

    def work(progress: OnProgress) -> Ending:
        reviewed = dictionary.ask_model(
            model, about=body.about, progress=progress, open_sibling=workspace.sibling
        )
        return Ending(reviewed.lines())

    return workspace.model_tasks.start(f"Reviewing {dictionary.label}", work, _STOPPED)


@router.delete("/dictionaries/{name}/model", response_model=ChangeView | None)
def undo_model(workspace: CurrentWorkspace, name: str) -> Change | None:
    """Take back every decision that is still a model's."""
    return workspace.dictionary(name).undo_model()
