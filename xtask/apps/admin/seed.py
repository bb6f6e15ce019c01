"""Makes the database: an administrator, and forty users of whom every eighth is inactive."""

import os

import django
from django.core.management import call_command

django.setup()
call_command("migrate", verbosity=0)

from django.contrib.auth.models import User  # noqa: E402 (needs django.setup)

User.objects.create_superuser("admin", password=os.environ["APP_PASSWORD"])
User.objects.bulk_create(
    User(username=f"user{n:02}", email=f"user{n:02}@shop.example", is_active=n % 8 != 0)
    for n in range(1, 41)
)
