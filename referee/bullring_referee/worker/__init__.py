"""The Celery worker, and the protocol that it speaks with the site."""
