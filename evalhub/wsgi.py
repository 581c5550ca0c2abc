import os

from django.core.wsgi import get_wsgi_application

from evalhub import blas

blas.use_one_thread()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalhub.settings")
application = get_wsgi_application()
