from django.urls import path
from django.views.generic import TemplateView

from bullring_site.pages import leagues

routes = [
    path("", leagues.home, name="home"),
    path("ratings/", TemplateView.as_view(template_name="pages/ratings.html"), name="ratings"),
    path("leagues/new/", leagues.new_league, name="new_league"),
    path("leagues/<slug:slug>/", leagues.league, name="league"),
]
