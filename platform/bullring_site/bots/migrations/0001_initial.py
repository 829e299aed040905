import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("leagues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=32)),
                ("is_remote", models.BooleanField(default=False)),
                ("is_baseline", models.BooleanField(default=False)),
                ("is_secret", models.BooleanField(default=False)),
                ("retired_at", models.DateTimeField(null=True)),
                ("disqualified_at", models.DateTimeField(null=True)),
                ("is_voided", models.BooleanField(default=False)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bots",
                        to="leagues.league",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bots",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remote",
            fields=[
                (
                    "bot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="remote",
                        serialize=False,
                        to="bots.bot",
                    ),
                ),
                ("address", models.CharField(max_length=300)),
                ("token", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("bundle", models.FileField(max_length=200, upload_to="")),
                ("runtime", models.CharField(blank=True, default="python", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("uploaded_at", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Being checked"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("unchecked", "Could not be checked"),
                            ("remote", "Remote"),
                        ],
                        default="checking",
                        max_length=16,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("log", models.FileField(blank=True, max_length=200, upload_to="")),
                ("decision_seconds", models.FloatField(null=True)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="bots.bot",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_active", models.BooleanField(default=False)),
                ("chosen_at", models.DateTimeField(null=True)),
                ("late_at", models.DateTimeField(null=True)),
                ("was_entered", models.BooleanField(default=False)),
                (
                    "benched",
                    models.CharField(
                        blank=True,
                        choices=[("faults", "Benched"), ("review", "Benched for review")],
                        max_length=16,
                    ),
                ),
                ("judged_since", models.DateTimeField(default=django.utils.timezone.now)),
                ("matches", models.PositiveIntegerField(default=0)),
                ("idle_since", models.DateTimeField(auto_now_add=True)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="bots.bot",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="leagues.season",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="bots.version",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                models.F("league"), django.db.models.functions.text.Lower("name"), name="bot_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("bot", "number"), name="version_number"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("bot", "digest"), name="version_digest"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("season", "version"), name="entry_version"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)),
                fields=("season", "bot"),
                name="entry_active",
            ),
        ),
    ]
