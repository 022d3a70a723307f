from wearable_vo2.web.forms import Notice

__all__ = ["TO_THE_QUEUE", "Notice"]

TO_THE_QUEUE = ("/models#queue", "Open the review queue")
