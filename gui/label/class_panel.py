"""The classes with their keys, or the templates while there are none."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ...core.labels import UNKNOWN, LabelClass
from ...core.project.classes import CLASS_KEYS
from ...core.templates import Template, templates
from ...core.words import counted
from .. import theme
from ..actions import Actions, Command, Needs
from ..item_list import Item, ItemList
from ..session import Session
from ..widgets import STRETCH, ask_colour, ask_text, button, column, holding, label, menu_text, row, tool_button


class ClassPanel(QWidget):
    def __init__(self, session: Session, actions: Actions, use: Callable[[LabelClass], None]) -> None:
        super().__init__()
        self._session = session
        actions.add("Activities", Command("add_class", "Add a class…", self._add, ("Ctrl+K",), "plus", Needs.PROJECT))
        self._change_menu = QMenu(self)
        self._change_menu.aboutToShow.connect(self._list_classes_to_change)
        title = "Rename, recolour, merge or delete a class…"
        actions.add(
            "Activities",
            Command("change_class", title, partial(self._pop_up, self._change_menu), needs=Needs.PROJECT),
            apart=False,
        )
        template_menu = QMenu(self)
        title, offer = "Add a template's classes…", partial(self._pop_up, template_menu)
        actions.add("Activities", Command("template", title, offer, needs=Needs.PROJECT), apart=False)
        choices = []
        for template in templates():
            size = f" · {len(template.classes)} classes" if template.classes else ""
            choices.append(
                button(f"{template.title}\n{template.summary}{size}", partial(self._use_template, template), "choice")
            )
            template_menu.addAction(template.title, partial(self._use_template, template))
        self.template_buttons = choices
        self._templates = holding(column(label("Choose what to label:"), *choices, STRETCH, margin=6))
        self.list = ItemList(lambda class_id: use(session.classes[class_id]), self._fill_menu)
        heading = row(label("Activities", "heading"), STRETCH, tool_button(actions["add_class"]), margin=6)
        self.setLayout(column(heading, self._templates, self.list, spacing=0))
        session.project_changed.connect(self._refresh)
        session.edited.connect(self._refresh)

    @property
    def offers_templates(self) -> bool:
        return len(self._session.classes) <= 1

    def _refresh(self) -> None:
        self._templates.setVisible(self.offers_templates)
        self.list.setVisible(not self.offers_templates)
        self.list.show_items([_item(one) for one in self._session.classes.values()])

    def _use_template(self, template: Template) -> None:
        self._session.project.classes.add_template(template) if template.classes else self._add()

    def _add(self) -> None:
        ask_text(self, "Add a class", "Name of the activity:", "", self._session.project.classes.add)

    def _pop_up(self, menu: QMenu) -> None:
        menu.popup(self.mapToGlobal(self.rect().topLeft()))

    def _list_classes_to_change(self) -> None:
        self._change_menu.clear()
        for one in list(self._session.classes.values())[:-1]:
            self._fill_menu(self._change_menu.addMenu(theme.swatch(one.colour), menu_text(one.name)), one.id)

    def _fill_menu(self, menu: QMenu, class_id: str) -> None:
        classes, chosen = self._session.project.classes, self._session.classes[class_id]
        menu.addAction(
            "Rename…",
            lambda: ask_text(self, "Rename class", "Name:", chosen.name, partial(classes.rename, class_id)),
        )
        menu.addAction("Colour…", lambda: ask_colour(self, chosen.colour, partial(classes.recolour, class_id)))
        keys, owners = menu.addMenu("Key"), {one.key: one.name for one in self._session.classes.values()}
        for key in CLASS_KEYS:
            swap = f"   (swap with {owners[key]})" if key in owners and key != chosen.key else ""
            keys.addAction(menu_text(key + swap), partial(classes.set_key, class_id, key))
        merge = menu.addMenu("Merge into")
        for other in self._session.classes.values():
            if other != chosen:
                merge.addAction(
                    theme.swatch(other.colour), menu_text(other.name), partial(classes.merge, class_id, other.id)
                )
        segments = self._session.project.segments.counts().get(class_id, 0)
        menu.addAction(
            f"Delete, with its {counted(segments, 'segment')}" if segments else "Delete",
            partial(classes.delete, class_id),
        )


def _item(one: LabelClass) -> Item:
    if one.id == UNKNOWN:
        return Item(one.id, "unknown activity (never trained)", one.colour, one.key, has_menu=False)
    return Item(one.id, f"{one.name} · {one.description}" if one.description else one.name, one.colour, one.key)
