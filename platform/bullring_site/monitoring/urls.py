from django.urls import path

from bullring_site.monitoring import views

urlpatterns = [
    path("workers/", views.workers, name="workers"),
    path("metrics", views.metrics, name="metrics"),
]
