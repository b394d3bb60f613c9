"""A tab's way through a lesson, and back to the pictures that it had before."""

from dataclasses import replace

from dashboard.pages import PAGES
from priors.errors import InputError

from .lessons import Lesson, LessonStep, lesson_named, lesson_titles
from .links import Link
from .open_pages import OpenPages
from .opening import link_of, open_link
from .picture import Picture, draw


class Teaching:
    def __init__(self, pages: OpenPages) -> None:
        self._pages = pages
        #: The lesson that is being followed, the place in it, and the titles of the others.
        self.lesson: Lesson | None = None
        self.place = 0
        self.titles: dict[str, str] = {}
        #: By page, in the order in which the lesson came to them.
        self.replaced: dict[str, Picture] = {}

    @property
    def step(self) -> LessonStep | None:
        return self.lesson.steps[self.place] if self.lesson else None

    def start(self, name: str) -> None:
        try:
            lesson = lesson_named(name)
            self.titles = lesson_titles()
        except InputError as error:
            self._pages.notice = f"The lesson cannot start: {error}"
        else:
            self.close()
            self._turn(lesson, 0)

    def resume(self, link: Link, replaced: object) -> None:
        """At the link's place, if it has one. `replaced` is what the tab has kept of the pictures from before."""
        pages = self._pages
        self.lesson = None
        self.replaced = {}
        if link.place is None:
            return
        try:
            lesson = lesson_named(link.lesson or pages.name)
            self.titles = lesson_titles()
        except InputError as error:
            return link.ignore("lesson", str(error).rstrip("."))
        if link.place >= len(lesson.steps):
            return link.ignore("lesson", f"this lesson has {len(lesson.steps) // 2} steps")
        self.lesson, self.place = lesson, link.place
        pages.name = lesson.steps[link.place].page
        for name, kept in replaced.items() if isinstance(replaced, dict) else ():
            if name in PAGES:
                self.replaced[name] = pages.restored(name, kept, Link(settings=pages.settings))

    def forward(self) -> None:
        """With no lesson in hand, it starts the page's own. At the end, it stays."""
        if not self.lesson:
            self.start(self._pages.name)
        elif self.place + 1 < len(self.lesson.steps):
            self._turn(self.lesson, self.place + 1)

    def back(self) -> None:
        if self.lesson and self.place:
            self._turn(self.lesson, self.place - 1)
        else:
            self.close()

    def close(self) -> None:
        """Every page that it touched is put back, and the one that it started from is shown."""
        pages = self._pages
        self.lesson = None
        while self.replaced:
            pages.name, before = self.replaced.popitem()
            now = pages.picture
            if now.state.data is not before.state.data:  # a table was loaded meanwhile, and is kept
                link = replace(link_of(before), settings=pages.settings)
                link.texts |= {name: before.form.texts[name] for name in sorted(before.form.lasting_names)}
                before = open_link(now.page, link, now)
            pages.show(draw(before.page, before.state, before.form.cache))
            pages.apply_lock()

    def _turn(self, lesson: Lesson, place: int) -> None:
        pages = self._pages
        step = lesson.steps[place]
        last = self.step
        left = pages.name
        pages.turn_to(step.page)
        for name in (left, step.page):
            self.replaced.setdefault(name, pages.picture_of(name))
        picture = pages.picture
        # An answer is drawn on its question's axes, so that the change is plain to see. No change moves no axis.
        held = last and last.page == step.page and (step.revealed or step.texts == last.texts)
        axes = picture.public_axes if picture.state.locked or held else {}
        pages.show(open_link(picture.page, Link(texts=step.texts, axes=axes, settings=pages.settings), picture))
        self.lesson, self.place = lesson, place
