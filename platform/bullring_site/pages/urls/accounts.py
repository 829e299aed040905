from allauth.account import views as allauth
from django.urls import include, path

from bullring_site.pages import accounts

# allauth's other pages need a mail server.
_accounts = [
    path("signup/", allauth.signup, name="account_signup"),
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("password/change/", allauth.password_change, name="account_change_password"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("tokens/", accounts.list_tokens, name="tokens"),
    path("tokens/<int:pk>/revoke", accounts.revoke_token, name="revoke_token"),
]

routes = [
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("accounts/", include(_accounts)),
]
