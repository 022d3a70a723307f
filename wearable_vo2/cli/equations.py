from wearable_vo2.cli.predict import equations_command

__all__ = ["equations_command"]
