from allauth.account import views as allauth
from django.urls import include, path
from django.views.generic import TemplateView

from bullring_site.pages import accounts, bots, leagues, matches, uploads

# allauth's other pages need a mail server.
_accounts = [
    path("signup/", allauth.signup, name="account_signup"),
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("password/change/", allauth.password_change, name="account_change_password"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
]

_league = [
    path("", leagues.league, name="league"),
    path("upload/", uploads.upload, name="upload"),
    path("bots/<str:name>/", bots.bot, name="bot"),
    path("bots/<str:name>/versions/<int:number>/", bots.version, name="version"),
    path("matches/<int:pk>/", matches.match, name="match"),
    path("matches/<int:pk>/replay", matches.replay, name="replay"),
    path("matches/<int:pk>/games/<int:number>/", matches.game, name="game"),
    path("matches/<int:pk>/seats/<int:number>/log", matches.log, name="seat_log"),
]

urlpatterns = [
    path("", leagues.home, name="home"),
    path("ratings/", TemplateView.as_view(template_name="pages/ratings.html"), name="ratings"),
    path("upload/", uploads.enter, name="enter"),
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("accounts/", include(_accounts)),
    path("leagues/new/", leagues.new_league, name="new_league"),
    path("leagues/<slug:slug>/", include(_league)),
]
