"""The first admin's page. Signing up and in is allauth's work."""

from allauth.account.forms import SignupForm
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from bullring_site.accounts.services import create_first_admin, is_setup_token


@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        raise Http404
    form = SignupForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        login(request, create_first_admin(token, lambda: form.save(request)))
        return redirect("home")
    return render(request, "pages/setup.html", {"form": form})
