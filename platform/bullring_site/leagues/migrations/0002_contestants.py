from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="season",
            name="allows_remote_bots",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="season",
            name="comparisons_a_day",
            field=models.PositiveSmallIntegerField(default=10),
        ),
        migrations.AddField(
            model_name="season",
            name="runtimes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="season",
            name="unrated_matches_a_day",
            field=models.PositiveSmallIntegerField(default=20),
        ),
    ]
