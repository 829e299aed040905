from django.urls import include, path

from bullring_referee.worker.protocol import PREFIX
from bullring_site.api import api
from bullring_site.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/v1/", api.urls),
    path(PREFIX.removeprefix("/"), include("bullring_site.jobs.api")),
    path("play/", include("bullring_site.play.urls")),
    path("", include("bullring_site.pages.urls")),
    path("", include("bullring_site.roster.urls")),
    path("", include("bullring_site.seasons.urls")),
    path("", include("bullring_site.classroom.urls")),
    path("", include("bullring_site.desk.urls")),
    path("", include("bullring_site.upkeep.urls")),
    path("", include("bullring_site.monitoring.urls")),
]
