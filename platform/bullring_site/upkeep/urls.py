from django.urls import path

from bullring_site.upkeep import views

urlpatterns = [
    path("accounts/export", views.export, name="export_account"),
    path("accounts/delete/", views.delete, name="delete_account"),
]
