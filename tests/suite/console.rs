//! The console, piped and on a real pseudo-terminal.

use crate::support::Folder;

fn module() -> Folder {
    let main = r#"
        variable "region" { default = "eu-west-1" }
        variable "server" { type = object({ hostname = string }) }
        locals { tags = { team = "core", tier = "web" } }
    "#;
    Folder::new(&[("main.tf", main)])
}

#[test]
fn piped_input_answers_every_line_and_survives_errors() {
    let run = module().pipe("1 + 1\r\n\n# a note\nvar.regoin\n1 +\nvar.region", &["console"]);
    assert_eq!(run.stdout, "2\n\"eu-west-1\"\n");
    assert_eq!(run.stderr.matches("error[").count(), 2);
    assert_eq!(run.status, 1);
}

#[test]
fn an_open_bracket_or_heredoc_continues_on_the_next_line() {
    let run =
        module().pipe("max(\n1,\n2)\ntrimspace(<<EOT\n  a\nEOT\n)\n/* a\n*/ 3\n", &["console"]);
    assert_eq!((run.status, &*run.stdout), (0, "2\n\"a\"\n3\n"));
    assert!(module().pipe("[1,\n", &["console"]).stderr.contains("never closed"));
}

#[test]
fn a_piped_line_may_be_very_long() {
    let run = module().pipe(&format!("length(\"{}\")\n", "x".repeat(1 << 20)), &["console"]);
    assert_eq!(run.stdout, "1048576\n");
}

#[test]
fn commands_change_the_dialect_and_explaining() {
    let input = "true == \"1\"\n:dialect 0.11\n:dialect\ntrue == \"1\"\n:dialect 1.x\n:explain\n-(1)\nexit\n2\n";
    let run = Folder::new(&[]).pipe(input, &["console"]);
    assert_eq!(run.stdout, "false\n0.11\n\"true\"\nexplaining is on\n-(1) → -1\n\n-1\n");
}

#[cfg(unix)]
mod terminal {
    use rexpect::session::{PtySession, spawn_command};

    use super::module;
    use crate::support::Folder;

    struct Terminal(PtySession);

    impl Terminal {
        fn open(folder: &Folder, arguments: &[&str], environment: &[(&str, &str)]) -> Self {
            let mut command = folder.command(arguments);
            command.env("TERM", "xterm").env("HOME", folder.path()).env_remove("NO_COLOR");
            command.envs(environment.iter().copied());
            Self(spawn_command(command, Some(60_000)).unwrap())
        }

        /// Waits for the prompt, types `keys`, and waits for `reply`.
        fn exchange(&mut self, keys: &str, reply: &str) {
            // The editor turns bracketed paste on when it starts to read a line.
            self.0.exp_string("\x1b[?2004h").unwrap();
            self.0.send(keys).unwrap();
            self.0.flush().unwrap();
            self.0.exp_string(reply).unwrap();
        }
    }

    #[test]
    fn the_console_edits_completes_recalls_and_reloads() {
        let folder = module();
        let mut terminal = Terminal::open(&folder, &["console"], &[]);
        terminal.exchange("var.reg\t\r", "\"eu-west-1\"");
        terminal.exchange("uppe\tlocal.tags.te\t)\r", "\"CORE\"");
        terminal.exchange("type(var.server.h\t)\r", "string\r\n");
        terminal.exchange("11 * 3\x01 1\r", "333");
        terminal.exchange("\x1b[A + 1\r", "334");
        terminal.exchange("sum([400,\r20])\r", "420");
        terminal.exchange("nothing(\x03", "\r\n");
        terminal.exchange("var.regoin\r", "did you mean");
        terminal.exchange(":explain local.tags.tier\r", "defined at main.tf:4");
        terminal.exchange("help\r", "read the files again");
        folder.write("terraform.tfvars", "region = \"us-east-2\"");
        terminal.exchange(":rel\t\r", "\r\n");
        terminal.exchange("var.region\r", "\"us-east-2\"");
        terminal.exchange("\x04", "\r\n");
        terminal.0.exp_eof().unwrap();
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2, "history was saved");
    }

    #[test]
    fn completion_offers_no_key_of_a_sensitive_value() {
        let main = "variable \"keys\" {\n default = { hunter2 = 1 }\n sensitive = true\n}";
        let folder = Folder::new(&[("main.tf", main)]);
        let mut terminal = Terminal::open(&folder, &["console"], &[]);
        terminal.exchange("", "> ");
        terminal.0.send("var.ke\t.\t\t\r\x04").unwrap();
        terminal.0.flush().unwrap();
        let shown = terminal.0.exp_string("expected").unwrap();
        assert!(shown.contains("var.keys") && !shown.contains("hunter2"), "{shown:?}");
    }

    #[test]
    fn errors_are_coloured_on_a_terminal_unless_that_is_refused() {
        let folder = Folder::new(&[]);
        let is_coloured = |arguments: &[&str], environment: &[(&str, &str)]| {
            let shown = Terminal::open(&folder, arguments, environment).0.exp_eof().unwrap();
            assert!(shown.contains("expected an expression"), "{shown}");
            shown.contains('\x1b')
        };
        assert!(is_coloured(&["eval", "1 +"], &[]));
        assert!(!is_coloured(&["eval", "1 +"], &[("NO_COLOR", "1")]));
        assert!(!is_coloured(&["eval", "-no-color", "1 +"], &[]));
    }

    #[test]
    fn raw_output_cannot_control_a_terminal() {
        let folder = Folder::new(&[("main.tf", r#"output "a" { value = "\u001b[2J" }"#)]);
        let shown = Terminal::open(&folder, &["output", "-raw", "a"], &[]).0.exp_eof().unwrap();
        assert_eq!(shown, r"\u001b[2J");
        assert_eq!(folder.run(&["output", "-raw", "a"]).stdout, "\x1b[2J");
    }
}
