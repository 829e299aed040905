from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import Field, Schema, Status
from ninja.errors import HttpError
from ninja.pagination import paginate

from bullring_site import files
from bullring_site.api.auth import SIGNED_IN, user_of
from bullring_site.api.routing import BOT, TEXT, Paging, Routes, attachment, gives
from bullring_site.bots import access, checks, choices, models, notices, uploads
from bullring_site.leagues.access import current_season
from bullring_site.leagues.models import Season

router = Routes(tags=["versions"])

_VERSION = BOT + "/versions/{int:number}"
_FILE = {"type": "string", "format": "binary", "description": "A .py, .zip or .tar.gz file."}
_FORM = {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
_UPLOAD = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}}


class Rating(Schema):
    rating: float
    low: float = Field(description="With `high`, the rating's 95% interval.")
    high: float
    best_rank: int | None
    worst_rank: int | None
    provisional: bool
    games: int
    fault_rate: float


class Benched(Schema):
    reason: Literal["faults", "review"]
    detail: str = Field(description="Why, and how to get back.")


class Version(Schema):
    bot: str = Field(validation_alias="bot.name")
    number: int
    url: str
    digest: str
    runtime: str
    uploaded_at: datetime
    state: Literal["checking", "accepted", "rejected", "unchecked", "remote"]
    stage: Literal["held", "waiting", "running"] | None = Field(
        description="While it is `checking`. It is `held` if no running worker can check it."
    )
    problem: str | None = Field(
        description="Why it was not accepted, or is held. Null but for its owner and admins."
    )
    active: bool
    benched: Benched | None
    rating: Rating | None

    @staticmethod
    def resolve_url(version: models.Version, context: Any) -> str:
        return str(context["request"].build_absolute_uri(version.get_absolute_url()))

    @staticmethod
    def resolve_stage(version: models.Version) -> str | None:
        return checks.stage(version)

    @staticmethod
    def resolve_problem(version: models.Version, context: Any) -> str | None:
        return checks.problem(version) if version.bot.confides_in(context["request"].user) else None

    @staticmethod
    def resolve_active(version: models.Version) -> bool:
        entry = access.entry_of(version)
        return bool(entry and entry.is_active)

    @staticmethod
    def resolve_benched(version: models.Version) -> dict[str, str] | None:
        if (entry := access.entry_of(version)) and entry.benched:
            return {"reason": entry.benched, "detail": notices.why_benched(entry)}
        return None

    @staticmethod
    def resolve_rating(version: models.Version) -> object:
        return getattr(access.entry_of(version), "rating", None)


@router.get(f"{BOT}/versions", response=list[Version])
@paginate(Paging)
def list_versions(request: HttpRequest, slug: str, name: str) -> QuerySet[models.Version]:
    """The latest first."""
    season = current_season(slug, request.user)
    return access.history(season, access.find_bot(season, name))


@router.post(f"{BOT}/versions", response={201: Version}, auth=SIGNED_IN, openapi_extra=_UPLOAD)
def upload_version(request: HttpRequest, slug: str, name: str) -> Status[models.Version]:
    """It makes the bot if need be. The same files again are the same version."""
    season = current_season(slug, request.user)
    # The body is read here, not by a parameter, so that its size is judged first.
    if uploads.is_too_big(request, season):
        raise HttpError(413, uploads.too_big(season))
    request.upload_handlers = [TemporaryFileUploadHandler(request)]
    files_sent = request.FILES.getlist("file")
    if len(files_sent) != 1:
        raise ValidationError(_("Send one file, as the field `file` of multipart/form-data."))
    file = files_sent[0]
    version = uploads.upload(season, user_of(request), name, file.name or "", file.read())
    return Status(201, access.find_version(season, version.bot, version.number))


@router.get(_VERSION, response=Version)
def get_version(request: HttpRequest, slug: str, name: str, number: int) -> models.Version:
    """Ask again until its `state` is no longer `checking` to follow its check."""
    season = current_season(slug, request.user)
    return access.find_version(season, access.find_bot(season, name), number)


@router.post(f"{_VERSION}/activate", response=Version, auth=SIGNED_IN)
def activate_version(request: HttpRequest, slug: str, name: str, number: int) -> models.Version:
    """Roll back to it, or take it off the bench."""
    season = current_season(slug, request.user)
    version = _confided(request, season, name, number)
    choices.activate(season, version, user_of(request))
    return access.find_version(season, version.bot, number)


@router.get(f"{_VERSION}/log", auth=SIGNED_IN, openapi_extra=gives(TEXT))
def get_check_log(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    """The log of its latest check."""
    version = _confided(request, current_season(slug, request.user), name, number)
    return HttpResponse(files.read(version.log), content_type=TEXT)


@router.get(f"{_VERSION}/download", auth=SIGNED_IN, openapi_extra=gives("application/zip"))
def download_version(request: HttpRequest, slug: str, name: str, number: int) -> HttpResponse:
    """Its files."""
    version = _confided(request, current_season(slug, request.user), name, number)
    return attachment(access.zip_of(version), "application/zip", version.file_name)


def _confided(request: HttpRequest, season: Season, name: str, number: int) -> models.Version:
    return access.find_version(season, access.confiding_bot(season, name, request.user), number)
