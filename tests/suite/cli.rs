//! The command-line contract: what each command prints, and how it ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, Run};

const MAIN: &str = r#"
variable "env" { default = "dev" }
variable "zones" {
  type    = list(string)
  default = ["a"]
}
variable "password" {
  default   = "hunter2"
  sensitive = true
}
output "name" { value = "shop-${var.env}" }
output "zones" { value = var.zones }
output "password" {
  value     = var.password
  sensitive = true
}
"#;

fn module() -> Folder {
    Folder::new(&[("main.tf", MAIN)])
}

#[test]
fn exit_statuses_tell_success_from_bad_input_from_wrong_usage() {
    let folder = module();
    for (arguments, status) in [
        (&["eval", "-1"][..], 0),
        (&["eval", "-var.env"], 1),
        (&["eval", "--json", "1 +"], 1),
        (&["eval", "-C", "missing", "1"], 1),
        (&["eval", "--limit", "steps=3", "[1, 2, 3, 4]"], 1),
        (&["output", "missing"], 1),
        (&["eval"], 2),
        (&["eval", "--jsno"], 2),
        (&["eval", "--dialect", "0.13", "1"], 2),
        (&["eval", "--limit", "time=3", "1"], 2),
        (&["output", "-raw"], 2),
        (&["output", "-raw", "-json", "name"], 2),
    ] {
        assert_eq!(folder.run(arguments).status, status, "{arguments:?}");
    }
}

#[test]
fn an_answer_names_what_each_unknown_waits_for() {
    let folder = Folder::new(&[("main.tf", r#"variable "name" { type = string }"#)]);
    let answer = json!({
        "value": ["a", null],
        "type": ["tuple", ["string", "string"]],
        "text": "[\n  \"a\",\n  (known after apply),\n]",
        "unknown": [{"path": [1], "needs": ["var.name"]}],
        "sensitive": false,
    });
    assert_eq!(folder.run(&["eval", "--json", r#"["a", var.name]"#]).json(), answer);
}

#[test]
fn an_error_answer_has_a_class_and_a_place() {
    let error = &module().run(&["eval", "--json", "1 + var.nev"]).json()["error"];
    assert_eq!(
        (&error["class"], &error["start"]),
        (&json!("reference"), &json!({"line": 1, "column": 5}))
    );
}

#[test]
fn a_batch_answers_each_line_before_it_reads_the_next() {
    let folder = module();
    let mut child = folder
        .command(&["eval", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut requests = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (request, expected) in [
        (&b"\xef\xbb\xbf{\"expr\": \"var.env\"}\r\n"[..], r#"{"value":"dev""#),
        (b"{\"expr\": \"1 +\"}\n", r#"{"error":{"class":"syntax""#),
        (b"\xff not JSON\n", r#"{"error":{"class":"syntax""#),
        (b"\n{\"expr\": \"1e30 + 1\"}\n", r#"{"value":1000000000000000000000000000001,"#),
    ] {
        requests.write_all(request).unwrap();
        let answer = answers.next().unwrap().unwrap();
        assert!(answer.starts_with(expected), "{answer}");
    }
    drop(requests);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn eval_warns_of_what_terraform_would_refuse() {
    let rule = "validation {\ncondition = var.size < 3\nerror_message = \"Too big.\"\n}";
    let main = format!("variable \"size\" {{\n{rule}\n}}\nlocals {{ a = var.absent }}");
    let run = Folder::new(&[("main.tf", &main)]).run(&["eval", "-var", "size=5", "var.size"]);
    assert_eq!((run.status, &*run.stdout), (0, "\"5\"\n"));
    assert!(
        run.stderr.contains("warning: Too big.") && run.stderr.contains("`var.absent`"),
        "{run:?}"
    );
}

#[test]
fn a_context_file_gives_the_names() {
    let folder = Folder::new(&[
        ("names.json", "\u{feff}{\"var\": {\"n\": 0.1},\r\n\"user\": \"Zoë\"}"),
        ("bad.json", "{\n  \"a\": }"),
    ]);
    assert_eq!(
        folder.run(&["eval", "--context", "names.json", r#""${user} ${var.n}""#]).stdout,
        "\"Zoë 0.1\"\n"
    );
    assert!(folder.run(&["eval", "--context", "bad.json", "1"]).stderr.contains("line 2"));
}

#[test]
fn files_are_read_only_in_the_repository_and_the_granted_folders() {
    let folder = Folder::new(&[
        ("repo/.git/HEAD", ""),
        ("repo/infra/own", "1"),
        ("repo/near", "2"),
        ("far", "3"),
    ]);
    let read = |flags: &[&str], path: &str| {
        folder.run(
            &[&["-chdir=repo/infra", "eval", &format!("try(file({path:?}), 0)")], flags].concat(),
        )
    };
    assert_eq!(read(&[], "../near").stdout, "\"2\"\n");
    assert!(read(&[], "../../far").stderr.contains("--allow-read"));
    assert_eq!(read(&["--allow-read", "../.."], "../../far").stdout, "\"3\"\n");
    std::fs::remove_dir_all(folder.path().join("repo/.git")).unwrap();
    assert_eq!(read(&[], "own").stdout, "\"1\"\n");
    assert_eq!(read(&[], "../near").status, 1);
}

#[test]
fn output_prints_all_one_raw_or_json() {
    let folder = module();
    let printed = |arguments: &[&str]| folder.run(&[&["output"], arguments].concat()).stdout;
    assert_eq!(
        printed(&[]),
        "name = \"shop-dev\"\npassword = <sensitive>\nzones = tolist([\n  \"a\",\n])\n"
    );
    assert_eq!(printed(&["name"]), "\"shop-dev\"\n");
    assert_eq!(printed(&["-raw", "name"]), "shop-dev");
    assert_eq!(printed(&["-json", "zones"]), "[\"a\"]\n");
    assert_eq!(printed(&["-raw", "--show-sensitive", "password"]), "hunter2");
    let all = folder.run(&["output", "-json"]).json();
    assert_eq!(
        all["zones"],
        json!({"sensitive": false, "type": ["list", "string"], "value": ["a"]})
    );
    assert_eq!(all["password"], json!({"sensitive": true, "type": "string", "value": null}));
}

#[test]
fn one_output_for_a_script_is_never_a_placeholder() {
    let folder = module();
    folder.write("more.tf", "resource \"a_b\" \"c\" {}\noutput \"id\" { value = a_b.c.id }");
    for (flag, name, reason) in [
        ("-raw", "password", "--show-sensitive"),
        ("-json", "password", "--show-sensitive"),
        ("-raw", "id", "a_b.c.id"),
        ("-json", "id", "a_b.c.id"),
        ("-raw", "zones", "-json"),
    ] {
        let run = folder.run(&["output", flag, name]);
        assert!(run.status == 1 && run.stdout.is_empty() && run.stderr.contains(reason), "{run:?}");
    }
}

#[test]
fn var_and_var_file_apply_in_the_order_given() {
    let folder = module();
    folder.write("prod.tfvars", "env = \"prod\"");
    let name = |flags: &[&str]| folder.run(&[&["output", "-raw", "name"], flags].concat()).stdout;
    assert_eq!(name(&["-var", "env=qa", "-var-file=prod.tfvars"]), "shop-prod");
    assert_eq!(name(&["--var-file", "prod.tfvars", "-var=env=qa"]), "shop-qa");
}

#[test]
fn vars_shows_each_source_and_what_it_overrode() {
    let folder = module();
    folder.write("terraform.tfvars", "env = \"qa\"\npassword = \"swordfish\"");
    folder.write("more.tf", "variable \"owner\" { type = string }");
    let vars = |flags: &[&str]| {
        let mut command = folder.command(&[&["vars", "-var", "env=prod"], flags].concat());
        Run::of(command.env("TF_VAR_env", "test"), "")
    };
    insta::assert_snapshot!(vars(&[]).text());
    let env = &vars(&["--json"]).json()["env"];
    assert_eq!(env["value"], "prod");
    assert_eq!(env["overrides"].as_array().unwrap().len(), 3);
}

#[test]
fn validate_reports_every_error() {
    let folder =
        Folder::new(&[("main.tf", "locals {\n  a = var.x\n  b = local.y\n  c = 1 + true\n}")]);
    let report = folder.run(&["validate", "--json"]).json();
    assert_eq!((&report["valid"], &report["error_count"]), (&json!(false), &json!(3)));
    folder.write("a.tf", "a = ");
    folder.write("b.tf", "b {");
    assert_eq!(folder.run(&["validate"]).stderr.matches("error[syntax]").count(), 2);
    assert_eq!(module().run(&["validate"]).status, 0);
}

#[test]
fn source_text_and_values_cannot_control_the_terminal() {
    let main = "output \"a\" { value = \"x\\n\x1b]0;\u{9b}\u{202e}\rx\" }".replace('\r', "\\r");
    let folder = Folder::new(&[
        ("main.tf", &main),
        ("bad/\x1b[2J.tf", "locals { a = \"\x1b[2J\u{9b}\" + 1 }"),
    ]);
    for arguments in [
        &["output"][..],
        &["output", "-json"],
        &["validate", "-C", "bad"],
        &["validate", "-C", "bad", "--json"],
        &["eval", "--explain", "{\"\x1b\" = \"\u{9b}\"}[\"\u{202e}\"]"],
    ] {
        let text = folder.run(arguments).text();
        assert!(
            text.len() > 20 && !text.contains(['\x1b', '\u{9b}', '\u{202e}', '\r']),
            "{text:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = module();
    for arguments in [&["eval", "setproduct(range(200), range(200))"][..], &["completions", "zsh"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    let folder = Folder::new(&[]);
    for command in ["eval", "console", "output", "vars", "validate"] {
        assert!(folder.run(&[command, "--help"]).stdout.contains(&format!("  hcl-eval {command}")));
    }
    assert!(folder.run(&["completions", "bash"]).stdout.contains("--var-file"));
}

#[test]
fn saved_forms_give_the_clean_result_or_name_the_cause() {
    let module = "variable \"city\" {\n  description = <<EOT\nWhere\nEOT\n}\noutput \"x\" { value = \"${var.city}\\r\\n\" }\n";
    let saved: [fn(&str) -> String; 3] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().into(),
    ];
    for save in saved {
        let values = save("city = \"Zürich\"\n");
        let run = Folder::new(&[("main.tf", &save(module)), ("terraform.tfvars", &values)])
            .run(&["output", "-raw", "x"]);
        assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("Zürich\r\n", ""));
    }

    let local = "locals {\r\n  a = <<-EOT\r\n    ${1}\r\n  EOT\r\n}\r\n";
    let values = "city = <<EOT\r\nBern\r\nEOT\r\n";
    let run = Folder::new(&[("main.tf", module), ("more.tf", local), ("terraform.tfvars", values)])
        .run(&["output", "-raw", "x"]);
    assert_eq!(run.stdout, "Bern\r\n\r\n");
    assert_eq!(
        run.stderr.matches("warning: this file has CRLF line endings").count(),
        2,
        "{run:?}"
    );
    assert!(
        run.stderr.contains("more.tf:3") && run.stderr.contains("terraform.tfvars:1"),
        "{run:?}"
    );
}
