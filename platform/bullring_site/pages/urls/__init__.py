from bullring_site.pages.urls import accounts, bots, leagues, matches

urlpatterns = [*accounts.routes, *leagues.routes, *bots.routes, *matches.routes]
