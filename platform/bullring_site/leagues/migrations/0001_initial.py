import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=80)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("unlisted", "Unlisted"),
                            ("private", "Private"),
                        ],
                        default="public",
                        max_length=16,
                    ),
                ),
                ("members_only", models.BooleanField(default=False)),
                ("is_paused", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="teams",
                        to="leagues.league",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("organiser", "Organiser"),
                            ("contestant", "Contestant"),
                            ("spectator", "Spectator"),
                        ],
                        default="contestant",
                        max_length=16,
                    ),
                ),
                ("full_name", models.CharField(blank=True, max_length=150)),
                ("student_id", models.CharField(blank=True, max_length=64)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("is_from_roster", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="leagues.league",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="members",
                        to="leagues.team",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JoinCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("organiser", "Organiser"),
                            ("contestant", "Contestant"),
                            ("spectator", "Spectator"),
                        ],
                        max_length=16,
                    ),
                ),
                ("code", models.CharField(max_length=16, unique=True)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="codes",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("league", "role"), name="code_role")
                ],
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("deadline", models.DateTimeField(null=True)),
                ("archived_at", models.DateTimeField(null=True)),
                (
                    "rank_by",
                    models.CharField(
                        choices=[("rating", "Rating"), ("mean_place", "Mean place")],
                        default="rating",
                        max_length=16,
                    ),
                ),
                ("games_each", models.PositiveIntegerField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("published_at", models.DateTimeField(null=True)),
                ("seats", models.PositiveSmallIntegerField()),
                ("target", models.PositiveSmallIntegerField(null=True)),
                ("rounds", models.PositiveSmallIntegerField(null=True)),
                ("deck", models.CharField(max_length=16)),
                ("automatic_rows", models.BooleanField()),
                ("lenient", models.BooleanField()),
                ("decision_seconds", models.FloatField()),
                ("start_seconds", models.FloatField()),
                ("memory_mb", models.PositiveIntegerField()),
                ("upload_mb", models.PositiveIntegerField()),
                ("uploads_a_day", models.PositiveSmallIntegerField(default=50)),
                ("bots_an_entrant", models.PositiveSmallIntegerField(default=5)),
                ("runtimes", models.JSONField(default=list)),
                ("allows_remote_bots", models.BooleanField(default=False)),
                ("comparisons_a_day", models.PositiveSmallIntegerField(default=10)),
                ("unrated_matches_a_day", models.PositiveSmallIntegerField(default=20)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("fitted_revision", models.PositiveBigIntegerField(default=0)),
                (
                    "finals_of",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="finals",
                        to="leagues.season",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seasons",
                        to="leagues.league",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("finals_of", None)),
                        fields=("league", "number"),
                        name="season_number",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(fields=("league", "name"), name="team_name"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("league", "user"), name="member_user"),
        ),
    ]
