"""Routes the pages of bots and their versions."""

from django.urls import include, path

from bullring_site.pages.bots import challenges, comparisons, remote, reports, uploads, views

_bot = [
    path("", views.bot, name="bot"),
    path("retire", views.retire, {"retired": True}, name="retire"),
    path("unretire", views.retire, {"retired": False}, name="unretire"),
    path("versions/<int:number>/", views.version, name="version"),
    path("versions/<int:number>/activate", views.activate, name="activate"),
    path("versions/<int:number>/download", views.download, name="download"),
    path("versions/<int:number>/report/", reports.report, name="report"),
    path("comparisons/", comparisons.compare, name="compare"),
    path("comparisons/<int:pk>/", comparisons.comparison, name="comparison"),
    path("comparisons/<int:pk>/stop", comparisons.stop, name="stop_comparison"),
    path("challenges/", challenges.challenge, name="challenge"),
]

urlpatterns = [
    path("upload/", uploads.enter, name="enter"),
    path("leagues/<slug:slug>/upload/", uploads.upload, name="upload"),
    path("leagues/<slug:slug>/remote/", remote.register, name="remote"),
    path("leagues/<slug:slug>/bots/<str:name>/", include(_bot)),
]
