"""The parts that we read of the replies of Moodle's web services. Times are in seconds, and 0 means none."""

from msgspec import Struct


class Failure(Struct):
    errorcode: str
    message: str = ""
    error: str = ""


class Module(Struct):
    course: int
    instance: int
    modname: str
    groupmode: int = 0


class ModuleReply(Struct):
    cm: Module


class Setting(Struct):
    subtype: str
    plugin: str
    name: str
    value: str | None = None


class Assignment(Struct):
    id: int
    name: str
    duedate: int
    grade: float  # negative for a scale
    teamsubmission: bool
    configs: list[Setting]
    preventsubmissionnotingroup: bool = False
    markingworkflow: bool = False
    gradepenalty: bool = False
    attemptreopenmethod: str = "none"
    maxattempts: int = 1


class Course(Struct):
    assignments: list[Assignment]


class Courses(Struct):
    courses: list[Course]


class Group(Struct):
    id: int


class Groups(Struct):
    groups: list[Group]
    canaccessallgroups: bool = False


class Participant(Struct):
    id: int
    fullname: str
    email: str = ""
    idnumber: str = ""
    username: str = ""
    groupid: int = 0
    groupname: str = ""


class Dates(Struct):
    duedate: int


class File(Struct):
    filepath: str
    filename: str
    filesize: int
    timemodified: int
    fileurl: str


class FileArea(Struct):
    files: list[File] = []


class Text(Struct):
    text: str | None = None


class Plugin(Struct):
    type: str
    fileareas: list[FileArea] = []
    editorfields: list[Text] = []


class Submission(Struct):
    userid: int
    groupid: int
    attemptnumber: int
    status: str
    timemodified: int
    plugins: list[Plugin] = []


class Grade(Struct):
    userid: int
    attemptnumber: int
    timemodified: int
    grade: str | float | None = None

    @property
    def points(self) -> float | None:
        value = -1 if self.grade is None or self.grade == "" else float(self.grade)
        return None if value < 0 else value


class Flags(Struct):
    userid: int
    extensionduedate: int = 0
    workflowstate: str | None = None


class Lists(Struct):
    submissions: list[Submission] = []
    grades: list[Grade] = []
    userflags: list[Flags] = []


class Notice(Struct):
    warningcode: str
    message: str


class ListsReply(Struct):
    assignments: list[Lists]
    warnings: list[Notice] = []


class Feedback(Struct):
    grade: Grade | None = None
    gradefordisplay: str | None = None  # the gradebook's
    plugins: list[Plugin] = []


class EarlierAttempt(Struct):
    submission: Submission | None = None
    grade: Grade | None = None


class Status(Struct):
    feedback: Feedback | None = None
    previousattempts: list[EarlierAttempt] = []


class GradeItem(Struct):
    cmid: int | None = None
    gradeislocked: bool | None = None
    gradeisoverridden: bool | None = None


class Report(Struct):
    gradeitems: list[GradeItem]


class Reports(Struct):
    usergrades: list[Report]


class Draft(Struct):
    itemid: int = 0
    error: str = ""
