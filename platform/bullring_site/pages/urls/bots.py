from django.urls import include, path

from bullring_site.pages import (
    bots,
    challenges,
    comparisons,
    league_settings,
    remote,
    runtimes,
    uploads,
)

_bot = [
    path("", bots.bot, name="bot"),
    path("retire", bots.retire, {"retired": True}, name="retire"),
    path("unretire", bots.retire, {"retired": False}, name="unretire"),
    path("versions/<int:number>/", bots.version, name="version"),
    path("versions/<int:number>/activate", bots.activate, name="activate"),
    path("versions/<int:number>/download", bots.download, name="download"),
    path("comparisons/", comparisons.compare, name="compare"),
    path("comparisons/<int:pk>/", comparisons.comparison, name="comparison"),
    path("comparisons/<int:pk>/stop", comparisons.stop, name="stop_comparison"),
    path("challenges/", challenges.challenge, name="challenge"),
]

routes = [
    path("upload/", uploads.enter, name="enter"),
    path("runtimes/", runtimes.runtimes, name="runtimes"),
    path("leagues/<slug:slug>/settings/", league_settings.change, name="league_settings"),
    path("leagues/<slug:slug>/upload/", uploads.upload, name="upload"),
    path("leagues/<slug:slug>/remote/", remote.register, name="remote"),
    path("leagues/<slug:slug>/bots/<str:name>/", include(_bot)),
]
