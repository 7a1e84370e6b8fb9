"""Using the workbench's editor from a browser test."""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def retype(page, text):
    """As a paste over all that is there."""
    (editor := page.locator("#editor .cm-content")).focus()
    page.keyboard.press("ControlOrMeta+a")
    editor.evaluate(
        """(editor, text) => editor.dispatchEvent(Object.assign(
          new Event("paste", { bubbles: true, cancelable: true }),
          { clipboardData: { getData: () => text } }))""",
        text,
    )


def text_of(page):
    """CodeMirror draws only the lines in sight, so this is for short texts."""
    return "\n".join(page.locator("#editor .cm-line").all_text_contents())
