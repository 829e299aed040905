from django.urls import path
from django.views.generic import TemplateView
from django.views.i18n import set_language

from bullring_site.pages import league_settings, leagues, rules

routes = [
    path("", leagues.home, name="home"),
    path("language/", set_language, name="set_language"),
    path("rules/", rules.rules, name="rules"),
    path("ratings/", TemplateView.as_view(template_name="pages/ratings.html"), name="ratings"),
    path("leagues/new/", league_settings.new_league, name="new_league"),
    path("leagues/<slug:slug>/", leagues.league, name="league"),
    path("leagues/<slug:slug>/projector/", leagues.projector, name="projector"),
]
