from django.urls import path

from bullring_site.pages import accounts

urlpatterns = [
    path("setup/<slug:token>/", accounts.setup, name="setup"),
]
