from django.urls import include, path

from bullring_site.pages import matches

_match = [
    path("", matches.match, name="match"),
    path("replay", matches.replay, name="replay"),
    path("games/<int:number>/", matches.game, name="game"),
    path("seats/<int:number>/log", matches.log, name="seat_log"),
]

routes = [
    path("leagues/<slug:slug>/game", matches.league_game, name="league_game"),
    path("leagues/<slug:slug>/matches/<int:pk>/", include(_match)),
]
