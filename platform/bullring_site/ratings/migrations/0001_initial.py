import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PairedMatch",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="paired",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rating",
                        serialize=False,
                        to="bots.entry",
                    ),
                ),
                ("rating", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("best_rank", models.PositiveIntegerField(null=True)),
                ("worst_rank", models.PositiveIntegerField(null=True)),
                ("matches", models.PositiveIntegerField()),
                ("clean_games", models.PositiveBigIntegerField()),
                ("forfeits", models.PositiveBigIntegerField()),
                ("provisional", models.BooleanField()),
                ("group", models.PositiveIntegerField()),
                ("beats", models.JSONField(default=list)),
                ("place_margin", models.FloatField(null=True)),
                ("seats", models.PositiveIntegerField(default=0)),
                ("mean_place", models.FloatField()),
                ("heads_per_round", models.FloatField()),
                ("win_share", models.FloatField()),
                ("fault_rate", models.FloatField()),
                ("decision_seconds", models.FloatField(null=True)),
                ("game_seconds", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Pairing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("games", models.PositiveBigIntegerField(default=0)),
                ("ahead", models.FloatField(default=0)),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairings",
                        to="bots.entry",
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bots.entry",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("entry", "opponent"), name="pairing_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stage", models.PositiveSmallIntegerField()),
                ("games", models.PositiveBigIntegerField()),
                ("rating", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("provisional", models.BooleanField()),
                ("taken_at", models.DateTimeField(auto_now_add=True)),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="bots.entry",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("entry", "stage"), name="snapshot_stage")
                ],
            },
        ),
    ]
