from bullring_site.api.routing import Routes

router = Routes(tags=["roster"])
