from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0008_runs_a_day"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="added_house_bots",
            field=models.JSONField(default=list),
        ),
    ]
