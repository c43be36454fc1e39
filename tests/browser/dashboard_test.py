#!/usr/bin/python3
"""Uses the dashboard in a browser, against real runs.

Usage: dashboard_test.py BUILD_DIRECTORY [TEST...]
"""

import json
import sys
import unittest
from pathlib import Path

from selenium.webdriver import Keys

sys.dont_write_bytecode = True
from harness import TIMEOUT, DashboardCase  # noqa: E402

ANSWER = "#questions[aria-busy=false] button"


class Dashboard(DashboardCase):
    def undo(self, button, paths):
        """Presses an undo button, and confirms a list of exactly `paths`."""
        self.click("main button", button)
        self.confirm(paths)

    def listed(self):
        return sorted(row.get_attribute("title")
                      for row in self.all("dialog .changing .path"))

    def confirm(self, paths):
        self.until(lambda: self.listed() == paths, f"no list of {paths}")
        self.click("dialog .primary")

    def test_approves_a_held_rm_and_undoes_it(self):
        self.open("live")
        self.find(".empty", "Nothing is running")
        self.browser.execute_script("""
            document.hasFocus = () => false;
            window.Notification = class {
              static permission = 'granted';
              constructor(title, { body }) { window.notified = body; }
              close() {}
            };""")
        run = self.start(
            "run", "--", "sh", "-ec", "echo new >new.txt; rm old.txt")
        self.find(".question", "rm wants to delete")
        self.find(".running", "rm old.txt")
        self.assertIn("old.txt", self.browser.execute_script("return notified"))
        self.browser.refresh()  # The question outlives a reload.
        self.find(ANSWER, "Always in this project")
        self.assertTrue((self.project / "old.txt").exists())
        self.click(ANSWER, "Allow once")
        self.assertEqual(run.wait(TIMEOUT), 0)
        self.assertFalse((self.project / "old.txt").exists())
        self.find(".event", "by user")

        self.press("2")
        self.find(".patch .removed", "-old")
        self.click("[aria-label='Choose old.txt']")
        self.undo("Undo 1 chosen path", ["old.txt"])
        self.find(".report", "Restored 1 path")
        self.assertEqual(self.text("old.txt"), "old\n")
        self.assertEqual(self.text("new.txt"), "new\n")

    def test_undo_does_exactly_what_its_dialog_lists(self):
        self.confined("echo run >a; echo run >b; echo run >c")
        self.put("a", "mine\n")
        self.open("runs")
        self.click("main button", "Undo the whole run")
        self.find("dialog .staying", "a")
        self.assertEqual(self.listed(), ["b", "c"])
        self.click("dialog .force input")
        self.find("dialog .changing", "loses a later edit")

        self.put("b", "mine too\n")
        self.confirm(["a", "b", "c"])
        self.find("dialog .notice", "Check the list again")
        self.assertEqual([self.text(name) for name in "abc"],
                         ["mine\n", "mine too\n", "run\n"])
        self.until(lambda: len(self.all("dialog li .bad:last-child")) == 2)
        self.confirm(["a", "b", "c"])
        self.find(".report", "removed 3")

        # The run stays selected, and no click can reverse the undo by chance.
        self.find(".history [aria-current]", "undone")
        for _ in range(2):
            self.find(".changes", "This has been undone")
            self.assertFalse(self.all(".changes .primary")[0].is_enabled())
            self.open("live")
            self.open("runs")

    def test_goes_back_to_a_checkpoint_of_a_task(self):
        self.confined("echo one >notes", "--task", "t")
        self.cordon("checkpoint", "good")
        self.confined("echo two >notes; touch extra", "--task", "t")
        self.confined("echo three >notes; rm old.txt", "--task", "t")
        self.open("runs")
        self.find(".history [aria-current]", "Task of 3 runs")
        self.find(".patch .added", "+three")
        self.click(".of-task a", "echo one")
        self.find(".patch .added", "+one")
        self.click(".history a", "Task of 3 runs")
        self.find(".changes h2", "Task t")
        self.click("[role=tab]", "Report")
        self.find(".findings", "--allow-delete")
        self.click("[role=tab]", "Events")
        self.find(".changes .event", "extra")
        self.click("[role=tab]", "Timeline")
        self.undo("Go back to here", ["extra", "notes"])
        self.find(".report", "Restored 1 path")
        self.assertEqual(self.text("notes"), "one\n")

    def test_counts_agree_after_a_reload(self):
        self.open("runs")
        self.confined("rm old.txt || touch ../a || true; "
                      "for i in $(seq 1000); do : >f$i; done")
        self.find(".history", "2 refused")
        self.assertEqual(self.cordon("log", "--denied")[1].count("\n"), 2)
        calls = self.cordon("log")[1].count("\n")
        self.find(".changes", f"{calls:,} calls, 2 refused")
        self.open("live")
        self.browser.refresh()
        self.find(".legend", f"{calls:,} calls2 refused")
        self.click("[aria-label=Verdict] [value=deny]")
        self.find(".event", "old.txt")
        self.click("[aria-label=Verdict] [value='']")

    def test_labels_scopes_and_revokes_grants(self):
        self.open("domains")
        script = ["--task", "t", "--", "sh", "-c", "echo x >>../outside"]
        self.put("../outside", "")
        run = self.start("run", *script)
        self.click(ANSWER, "For this task (7 days)")
        self.assertEqual(run.wait(TIMEOUT), 0)
        self.find("[data-grant]", "Task t")
        quietly = ["run", "--approve", "never", *script]
        self.assertEqual(self.cordon(*quietly)[0], 0)
        self.click("[data-grant] button", "Revoke")
        self.find(".empty", "No grants")
        self.assertNotEqual(self.cordon(*quietly)[0], 0)

    def test_changes_only_the_list_that_was_clicked(self):
        self.put(self.user_file, "network:\n  allow: [crates.io, a.test, "
                 "b.test]\n  deny: [crates.io]\n")
        self.open("domains")
        self.click("[aria-label='Remove crates.io from the allow list']")
        self.until(lambda: "allow: [a.test" in self.text(self.user_file))
        self.until(lambda: not self.all("[aria-label*='io from the allow']"))
        second = self.double_click(
            "[aria-label^='Remove a.test']",
            "!document.querySelector('[aria-label^=\"Remove a.test\"]')")
        self.assertEqual(second, "Remove")
        self.type("[aria-label='Filter hosts']", "crates.io")
        self.click(".switch[aria-label='crates.io']")
        self.until(lambda: "disable" in self.text(self.user_file))
        self.assertIn("allow: [b.test]\n  deny: [crates.io]\n",
                      self.text(self.user_file))

    def test_a_double_click_gives_one_answer(self):
        self.put("two.txt", "")
        self.open("live")
        first = self.start("run", "--", "rm", "old.txt")
        self.find(".question", "old.txt")
        second = self.start("run", "--", "rm", "two.txt")
        self.find(".question", "two.txt")
        landed = self.double_click(
            f"{ANSWER}[data-answer=once]",
            "document.querySelectorAll('[aria-busy=false] .question').length"
            " === 1")
        self.assertEqual((landed, first.wait(TIMEOUT)), ("Allow once", 0))
        self.click(ANSWER, "Deny")
        self.assertEqual(second.wait(TIMEOUT), 1)

    def test_saves_where_it_says_and_shows_the_project_it_names(self):
        self.put(self.user_file, "network: {disable: [rust]}\n")
        self.put("../other/.cordon/config.yaml", "network: {deny: [o.test]}")
        self.confined("true", "--workspace", self.home / "other")
        self.open("domains")
        self.click("[aria-label='Save changes for'] [value=project]")
        self.browser.refresh()
        self.click(".switch[aria-label=rust]")
        self.find(".toast", "stays off")
        self.click(".switch[aria-label=python]")
        self.until(lambda: "python" in (self.text(self.project_file) or ""))
        self.assertEqual(self.text(self.user_file),
                         "network: {disable: [rust]}\n")

        self.click("[aria-label=Project] [value$=other]")
        self.find("tr", "o.test")
        self.browser.back()
        self.find(".empty", "No entries of your own")
        picker = self.find("[aria-label=Project]")
        self.assertEqual(picker.get_property("value"), str(self.project))

    def test_keeps_the_end_of_a_long_path_in_its_row(self):
        folder = "/".join(["a-folder-with-a-long-name"] * 12)
        self.confined(f"mkdir -p {folder}; touch {folder}/the-name.txt")
        for page, row in ("live", ".event"), ("runs", ".file summary"):
            self.open(page)
            path = self.find(f"{row} .path bdi", "the-name.txt")
            self.assertTrue(self.browser.execute_script("""
                const [path, selector] = arguments;
                const row = path.closest(selector).getBoundingClientRect();
                const cell = path.parentElement.getBoundingClientRect();
                const text = path.getBoundingClientRect();
                return row.height < 50 && cell.right <= row.right
                  && text.left < cell.left && text.right <= cell.right + 1;
                """, path, row))

    def test_denies_by_keyboard_and_stops_being_asked_when_closed(self):
        self.open("settings")
        self.press(Keys.END)
        run = self.start("run", "--", "rm", "old.txt")
        self.find(ANSWER, "Deny")
        self.find("#held", "1 held call")
        self.press("q", Keys.TAB, Keys.ENTER)
        self.assertEqual(run.wait(TIMEOUT), 1)
        run = self.start("run", "--", "rm", "old.txt")
        self.find(".question")
        self.browser.get("about:blank")
        self.assertEqual(run.wait(TIMEOUT), 1)
        self.assertTrue((self.project / "old.txt").exists())

    def test_allows_a_refused_domain_and_an_intranet_name(self):
        sites = self.with_web_sites()
        host = "intranet.test:80"
        fetch = "curl -sSf http://intranet.test/"
        self.assertIn(host, self.confined(fetch, within=sites)[1])
        self.open("domains")
        self.type("[aria-label='Host to test']", host + Keys.ENTER)
        self.find(".verdict", "needs approval")
        self.click(f"[aria-label='Allow {host}']")
        self.find(".empty", "No refused hosts")
        self.assertIn("private", self.confined(fetch, within=sites)[1])
        self.find(".caution", "resolves to this address")
        self.click(f"[aria-label='Allow {host}']", "10.1.2.3:80")
        self.find(".empty", "No refused hosts")
        self.assertEqual(self.confined(fetch, within=sites), (0, "hello"))
        self.find("tr", " hit")

    def test_switches_groups_and_entries(self):
        self.open("domains")
        check = ["domains", "check", "crates.io"]
        self.type("[aria-label='Filter hosts']", "crates.io")
        for switch in ".group > .switch", ".switch[aria-label='crates.io']":
            for status in 1, 0:
                control = self.find(switch)
                self.click(switch)
                self.until(lambda: control not in self.all(switch))
                self.assertEqual(self.cordon(*check)[0], status)

    def test_shows_names_as_text(self):
        names = ["<script>document.title=1<", "<img src=x onerror=alert(1)>"]
        self.assertEqual(self.confined(
            f"mkdir '{names[0]}'; echo '<b>x</b>' >'{names[0]}/script>';"
            f"touch '{names[1]}' \"$(printf 'a\\342\\200\\256b\\377')\""
        ), (0, ""))
        for page, selector in ("live", ".event code"), ("runs", ".file code"):
            self.open(page)
            for text in f"{names[0]}/script>", names[1], "a\\u202eb\\xff":
                self.find(selector, text)
            self.assertEqual(self.all("main script, main img, main b"), [])
        self.find(".patch", "+<b>x</b>")
        self.assertEqual(self.browser.title, "Cordon")
        self.click("[aria-label^='Choose a']")
        self.undo("Undo 1 chosen path", ["a\\u202eb\\xff"])
        self.find(".report", "removed 1")
        self.assertEqual(list(self.project.glob("a*")), [])

    def test_changes_settings(self):
        self.open("settings")
        deletion = "[data-key='protections.deletion']"
        self.find(deletion, "built-in")
        self.click(f"{deletion} [data-value=allow]")
        self.find(deletion, "~/.config/cordon/config.yaml:")
        self.assertEqual(self.confined("rm old.txt"), (0, ""))
        self.click("[aria-label='Save changes for'] [value=project]")
        self.type("[aria-label='Add to allowlist.shell']", "make" + Keys.ENTER)
        self.find(".entries", "~/project/.cordon/config.yaml:")
        _, ruling = self.cordon("check", "--json", "shell", "make")
        self.assertEqual(json.loads(ruling)["stage"], "allowlist")
        self.click("[aria-label='Remove make']")
        self.until(lambda: not self.all(".entries"))

    def test_reset_keeps_comments_and_ends_trust(self):
        written = "protections:\n  deletion: allow  # for the demo\n"
        self.put(self.project_file, written)
        self.open("settings")
        deletion = "[data-key='protections.deletion']"
        self.find(deletion, "waits for trust")
        self.click("[aria-label='Trust allow']")
        self.click("[aria-label='Reset protections.deletion']")
        self.until(lambda: "deletion" not in self.text(self.project_file))
        self.assertIn("# for the demo", self.text(self.project_file))
        self.find(deletion, "built-in")
        self.put(self.project_file, written)
        self.assertNotEqual(self.confined("rm old.txt")[0], 0)

    def test_settings_say_what_is_not_in_force(self):
        self.put(self.user_file, "protections: {external: allow}\n"
                 "instructions: {block: [Never publish]}\n")
        team = self.with_team_policy()
        self.put(self.home / "team/team.yaml",
                 "protections: {external: deny}\nallowed_modes: [allowlist]\n")
        self.serve(within=team)
        self.open("settings")
        for text in "locked by the team", "overruled by the team":
            self.find("[data-key='protections.external']", text)
        self.find("[data-key='instructions.block']", "not in use")
        for key, entry in ("allowlist.mcp", "git"), ("denylist.shell", "a | b"):
            self.type(f"[aria-label='Add to {key}']", entry + Keys.ENTER)
            self.find(".toast", f'"{entry}" can match nothing')
        self.assertNotIn("list", self.text(self.user_file))

        self.open("team")
        self.type("textarea", "# my draft\n")
        self.browser.refresh()
        self.assertIn("# my draft", self.find("textarea").get_property("value"))
        self.put(self.home / "team/team.yaml", "# newer\n")
        self.browser.refresh()
        self.find(".outdated", "has changed")
        self.assertEqual(self.find("textarea").get_property("value"),
                         "# newer\n")

    def test_team_draft_warns_and_previews_runs_with_flags(self):
        self.assertEqual(self.confined(
            "curl -s http://a.test/ http://intranet.test/", "--network", "all",
            within=self.with_web_sites()), (0, "hellohello"))
        self.cordon("shell", "--mode", "run-everything", "-c", "echo free")
        self.open("team")
        self.click("[data-key='network.mode'] [data-value=all]")
        self.find(".validity", "looser than the default")
        self.type("[aria-label='Add to network.allow']", "*.com" + Keys.ENTER)
        self.find(".toast", "public suffix")
        self.type("[aria-label='Add to network.deny']",
                  "10.0.0.0/8" + Keys.ENTER)
        self.find(".entries", "10.0.0.0/8")
        self.click("[data-key='network.mode'] [data-value=defaults]")
        self.click("[data-key=allowed_modes] [data-value=allowlist]")
        self.find("[data-key=allowed_modes] [aria-pressed=true]", "allowlist")
        self.click("button", "Preview")
        for target, outcome in (("a.test", "needs approval"),
                                ("intranet.test", "refused"),
                                ("echo free", "stays in the sandbox")):
            self.assertIn(outcome, self.find(".preview tr", target).text)

    def test_composes_a_team_policy(self):
        self.confined("rm old.txt; touch a; rm a", "--deletions", "allow")
        self.open("team")
        self.type("textarea", "network: [")
        self.find(".validity .bad", "team.yaml:")
        self.type("textarea", Keys.BACKSPACE * len("network: [") + "# Ours\n")
        self.click("[data-key='protections.deletion'] [data-value=deny]")
        self.click("[data-key=allowed_modes] [data-value=allowlist]")
        self.find("[data-key=allowed_modes] [aria-pressed=true]", "allowlist")
        self.click("button", "Preview")
        self.find(".preview tbody tr", "old.txt")
        self.assertEqual(len(self.all(".preview tbody tr")), 1)
        self.click("button", "Download team.yaml")
        saved = self.scratch / "downloads/team.yaml"
        self.until(lambda: saved.exists() and saved.read_text())
        self.assertIn("# Ours", saved.read_text())
        self.assertIn("deletion: deny", saved.read_text())
        self.put("team.yaml", saved.read_text())
        check = ["policy", "check", "--strict", "--team", "team.yaml"]
        self.assertEqual(self.cordon(*check)[0], 0)

    def test_holds_100000_events_in_a_few_rows(self):
        self.confined("touch first")
        self.open("live")
        self.find(".event", "first")
        self.browser.execute_async_script("""
            const { feed } = await import('./feed.js');
            const [model] = feed.events.splice(0);
            feed.events = [];
            feed.take({ events: Array.from({ length: 100000 }, (_, n) => ({
              ...model, target: `/f/${n}.`, verdict: n % 10 ? 'allow' : 'deny',
            })) });
            arguments[0]();""")
        self.find("header", "100,000 events")
        self.find(".event", "/f/99999.")
        self.assertLess(len(self.all(".event")), 50)
        self.browser.execute_script(
            "document.querySelector('.viewport').scrollTop = 1e9")
        self.find(".event", "/f/0.")
        self.click("[aria-label=Verdict] [value=deny]")
        self.find("header", "10,000 of 100,000")
        self.press(Keys.ESCAPE)
        self.type("[aria-label='Filter events']", "/F/4210.")
        self.find("header", "1 of 100,000")
        self.type(".viewport", Keys.DOWN)
        self.find(".detail", "/f/4210.")

    def test_has_two_themes_and_says_when_the_server_is_gone(self):
        self.open("runs")
        self.find(".empty", "Nothing has run")
        colours = set()
        for theme in "auto", "light":
            self.click("#theme", theme)
            colours.add(self.find("body").value_of_css_property("color"))
        self.assertEqual(len(colours), 2)
        self.server.terminate()
        self.find("#offline", "Questions do not reach this page")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    DashboardCase.build = Path(sys.argv.pop(1)).resolve()
    unittest.main(verbosity=2)
