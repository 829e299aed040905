from django.urls import URLPattern, URLResolver, include, path

from bullring_site.pages import games, matches

_game = [
    path("", games.game, name="game"),
    path("embed", games.embed, name="game_embed"),
    path("analysis", games.analysis, name="game_analysis"),
]
_match: list[URLPattern | URLResolver] = [
    path("", matches.match, name="match"),
    path("replay", matches.replay, name="replay"),
    path("games/<int:number>/", include(_game)),
    path("seats/<int:number>/log", matches.log, name="seat_log"),
]

routes = [
    path("leagues/<slug:slug>/game", games.league_game, name="league_game"),
    path("leagues/<slug:slug>/games.jsonl", games.league_games, name="league_games"),
    path("leagues/<slug:slug>/matches/<int:pk>/", include(_match)),
]
