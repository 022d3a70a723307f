"""The few FIT messages and fields that matter here. Those marked * are undocumented; Garmin's watches write them."""

from typing import NamedTuple

EPOCH_UNIX_S = 631_065_600
FIRST_REAL_TIMESTAMP = 0x10000000  # smaller ones count from power-on


class Field(NamedTuple):
    """The value is the stored number over `scale`, less `offset`."""

    number: int
    scale: float = 1
    offset: float = 0


TIMESTAMP = Field(253)


class FileId:
    NUMBER = 0
    TYPE = Field(0)
    MANUFACTURER = Field(1)
    PRODUCT = Field(2)
    SERIAL = Field(3)
    TIME_CREATED = Field(4)
    PRODUCT_NAME = Field(8)
    ACTIVITY_TYPES = (4, None)  # a file that does not say may be one


class UserProfile:
    NUMBER = 3
    GENDER = Field(1)
    AGE_YEARS = Field(2)
    HEIGHT_CM = Field(3)
    WEIGHT_KG = Field(4, 10)
    HR_REST_BPM = Field(8)


class ZonesTarget:
    NUMBER = 7
    HR_MAX_BPM = Field(1)


class Sport:
    NUMBER = 12
    SPORT = Field(0)
    SUB_SPORT = Field(1)
    NAME = Field(3)  # of the activity profile, which the athlete can choose


class Session:
    NUMBER = 18
    START_TIME = Field(2)
    SPORT = Field(5)
    SUB_SPORT = Field(6)
    ELAPSED_S = Field(7, 1000)
    TIMER_S = Field(8, 1000)
    DISTANCE_M = Field(9, 100)


class Lap:
    NUMBER = 19
    SPORT = Field(25)
    SUB_SPORT = Field(39)


class Record:
    NUMBER = 20
    LATITUDE_DEG = Field(0, 2**31 / 180)
    LONGITUDE_DEG = Field(1, 2**31 / 180)
    ALTITUDE_M = Field(2, 5, 500)
    HR_BPM = Field(3)
    CADENCE_RPM = Field(4)
    DISTANCE_M = Field(5, 100)
    SPEED_MPS = Field(6, 1000)
    POWER_W = Field(7)
    PACKED_SPEED_DISTANCE = Field(8)
    TEMPERATURE_C = Field(13)
    CADENCE_FRACTION_RPM = Field(53, 128)
    ENHANCED_SPEED_MPS = Field(73, 1000)
    ENHANCED_ALTITUDE_M = Field(78, 5, 500)


class Event:
    NUMBER = 21
    EVENT = Field(0)
    TYPE = Field(1)


class DeviceInfo:
    NUMBER = 23
    INDEX = Field(0)  # 0 is the device that wrote the file
    TYPE = Field(1)
    MANUFACTURER = Field(2)
    SERIAL = Field(3)
    PRODUCT = Field(4)
    ANT_NUMBER = Field(21)
    SOURCE = Field(25)
    PRODUCT_NAME = Field(27)


class WeightScale:
    NUMBER = 30
    WEIGHT_KG = Field(0, 100)


class ActivitySummary:
    NUMBER = 34
    SESSIONS = Field(1)
    LOCAL_TIMESTAMP = Field(5)


class Monitoring:
    NUMBER = 55
    HR_BPM = Field(27)


class UserMetrics:  # *
    NUMBER = 79
    AGE_YEARS = Field(1)
    HEIGHT_CM = Field(2)
    WEIGHT_KG = Field(3, 10)
    GENDER = Field(4)
    HR_MAX_BPM = Field(6)


class MonitoringInfo:
    NUMBER = 103
    LOCAL_TIMESTAMP = Field(0)


class StoredHeartRate:
    NUMBER = 132
    TIMESTAMP_FRACTION_S = Field(0, 32768)
    BPM = Field(6)
    BEAT_TICKS = Field(9)
    PACKED_BEAT_TICKS = Field(10)


class ActivityMetrics:  # *
    NUMBER = 140
    VO2MAX = Field(7, 65536 / 3.5)
    SPORT = Field(11)
    FRESH_VO2MAX = Field(29, 65536 / 3.5)


class MonitoringHeartRate:
    NUMBER = 211
    WEEK_HR_REST_BPM = Field(0)
    DAY_HR_REST_BPM = Field(1)


class TimeInZone:
    NUMBER = 216
    HR_MAX_BPM = Field(11)
    HR_REST_BPM = Field(12)
