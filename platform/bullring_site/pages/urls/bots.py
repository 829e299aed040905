from django.urls import include, path

from bullring_site.pages import bots, uploads

_bot = [
    path("", bots.bot, name="bot"),
    path("versions/<int:number>/", bots.version, name="version"),
]

routes = [
    path("upload/", uploads.enter, name="enter"),
    path("leagues/<slug:slug>/upload/", uploads.upload, name="upload"),
    path("leagues/<slug:slug>/bots/<str:name>/", include(_bot)),
]
