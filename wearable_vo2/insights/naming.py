from wearable_vo2.naming import NamedWorkout, as_synced, refuse_file_name, sessions_named

__all__ = ["NamedWorkout", "as_synced", "refuse_file_name", "sessions_named"]
