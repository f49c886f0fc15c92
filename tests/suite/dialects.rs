//! The sniffer, which works out a file's dialect: its separator, quotes, padding, comments and
//! header.
//!
//! The first test is a round trip. The `csv` crate writes random tables, and `dabiao lookup` must
//! give every cell back. When told the dialect it must always do so. Left to the sniffer, it may
//! instead ask for an option, but must never misread. The other tests are single files that are
//! easy to misread, each with its right reading or the option that its error must name.

use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use fastrand::Rng;

use crate::support::programs::{DABIAO, Ran};
use crate::support::project::Project;

/// What the cells are made of. A table uses only the first so many, so some tables are tame.
const FRAGMENTS: [&str; 20] = [
    "",
    "a",
    "New York",
    "7",
    "1,5",
    ",",
    ";",
    "|",
    "\t",
    ":",
    "red; green; blue",
    "\"",
    "5\" nail",
    "C#",
    "#",
    "你好，世界",
    "NA",
    "\\",
    "\n",
    "\r\n",
];

/// Rows of a key and its cells of text, and the file that they were written to.
struct WrittenTable {
    rows: Vec<Vec<String>>,
    has_header: bool,
    has_text_keys: bool,
    delimiter: u8,
    /// The file's bytes.
    text: Vec<u8>,
}

fn random_table(random: &mut Rng) -> WrittenTable {
    let (columns, fragments_in_use) = (random.usize(1..5), random.usize(1..=FRAGMENTS.len()));
    let (has_header, has_text_keys) = (random.bool(), random.bool());
    let mut text = || {
        (0..random.usize(..3))
            .map(|_| FRAGMENTS[random.usize(..fragments_in_use)])
            .collect::<String>()
    };
    let mut row = |at: usize| {
        let key = if has_text_keys { format!("k{at}") } else { (3 * at).to_string() };
        // Tabs at the ends of a cell are left out, since without quotes they would be padding.
        [key]
            .into_iter()
            .chain((0..columns).map(|_| text().trim_matches('\t').to_owned()))
            .collect::<Vec<String>>()
    };
    let mut rows: Vec<Vec<String>> = (0..400).map(&mut row).collect();
    rows.truncate([2, 9, 400][random.usize(..3)]);
    // A last column with nothing in it would be a trailing separator.
    rows[1][columns].push('z');
    let delimiter = b",;\t|:"[random.usize(..5)];
    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .terminator([Terminator::CRLF, Terminator::Any(b'\n')][random.usize(..2)])
        .quote_style(
            [QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric][random.usize(..3)],
        )
        .from_writer(Vec::new());
    let header =
        (0..=columns).map(|at| ["id", "name", "long name", "x;y", "note"][at].to_owned()).collect();
    has_header
        .then_some(&header)
        .into_iter()
        .chain(&rows)
        .for_each(|row| writer.write_record(row).unwrap());
    WrittenTable { rows, has_header, has_text_keys, delimiter, text: writer.into_inner().unwrap() }
}

#[test]
fn random_tables_are_read_back_in_each_dialect() {
    let mut sniffed = 0;
    for seed in 0..300 {
        let table = random_table(&mut Rng::with_seed(seed));
        let queries: String = table.rows.iter().map(|row| format!("x,{}\n", row[0])).collect();
        let project = Project::with("q.csv", &format!("x,id\n{queries}")).and("t.csv", &table.text);
        let key_type = if table.has_text_keys { "--key-type text" } else { "" };
        let command = format!("t.csv --keys {key_type} -i q.csv --columns id --append");
        let header = if table.has_header { "--table-header" } else { "--table-no-header" };
        let explicit = format!(
            "{command} {header} --table-delimiter '{}' --table-quotes --table-no-comments",
            char::from(table.delimiter)
        );
        let shown = String::from_utf8_lossy(&table.text);
        let assert_is_read = |joined: String| {
            let rows = ReaderBuilder::new().from_reader(joined.as_bytes()).into_records();
            let rows: Vec<Vec<String>> =
                rows.map(|row| row.unwrap().iter().skip(1).map(str::to_owned).collect()).collect();
            assert!(rows == table.rows, "seed {seed}:\n{shown}\n{joined}");
        };
        assert_is_read(project.look_up(&explicit).ok());

        // The sniffer never looks for a colon. With any other separator it must be right, or name
        // the option that it needs.
        let ran = project.look_up(&command);
        match ran.status {
            _ if table.delimiter == b':' => {}
            Some(0) => {
                assert_is_read(ran.ok());
                sniffed += 1;
            }
            _ => drop(ran.fails(1, "--table-")),
        }
    }
    // About 240 of the tables have a separator that is looked for, and few may be refused.
    assert!(sniffed > 220, "{sniffed}");
}

/// Runs `dabiao lookup` on a table and a file of queries that have these texts.
fn join(table: &str, queries: &str, options: &str) -> Ran {
    Project::with("t", table).and("q", queries).look_up(&format!("t -i q {options}"))
}

#[test]
fn a_heading_that_both_files_share_marks_both_first_rows_as_headers() {
    let (table, by_text) = ("sku,title\nA1,Pen\nB2,Ink\n", "--keys --key-type text");
    for (queries, options, joined) in [
        ("qty,sku\n3,A1\n4,B2\n", "", "qty,sku,title\n3,A1,Pen\n4,B2,Ink\n"),
        ("qty,sku\n3,A1\n", "--columns sku", "qty,sku,title\n3,A1,Pen\n"),
        ("qty,sku\n3,A1\n", "--columns 2", "qty,sku,title\n3,A1,Pen\n"),
        ("Orders\n\nwho;SKU\nAnn;B2\n", "", "Orders\n\nwho;SKU;title\nAnn;B2;Ink\n"),
        ("sku\nB2\n", "", "sku,title\nB2,Ink\n"),
    ] {
        assert_eq!(join(table, queries, &format!("{by_text} --append {options}")).ok(), joined);
    }
    // A first query that is the first key is no heading.
    assert_eq!(join("A1,Pen\nB2,Ink\nC3,Pad\n", "A1\nC3\n", by_text).ok(), "Pen\nPad\n");
    assert_eq!(join("A1,Pen\nB2,Ink\n", "3,A1\n", &format!("{by_text} --columns 2")).ok(), "Pen\n");
    join(table, "qty,item\n3,A1\n", by_text).fails(1, "--columns");
}

#[test]
fn a_list_is_not_looked_up_by_position_where_both_files_have_a_key() {
    let prices = "id,price\n1,10\n2,20\n";
    join(prices, "id\n1\n", "--column price").fails(1, "--keys --key-column id");
    join(prices, "n,id\n5,1\n", "--column price --columns id").fails(1, "--keys");
    assert_eq!(join(prices, "id\n1\n", "--column price --columns id --origin 1").ok(), "10\n");
    assert_eq!(join(prices, "1\n", "--column price").ok(), "20\n");
}

#[test]
fn a_web_servers_log_needs_no_dialect_option() {
    let lines = [
        r#"192.0.2.7 - - [10/Oct/2026:13:55:36 +0000] "GET /a,b HTTP/1.1" 200 5 "-" "Browser (X11; Linux), like""#,
        r#"192.0.2.8 - bob [10/Oct/2026:13:55:37 +0000] "GET /\"x\" y HTTP/1.1" 404 0 "-" "an odd \" one""#,
        r#"198.51.100.1 - - [10/Oct/2026:13:55:38 +0000] "-" 200 - "-" "unclosed"#,
    ];
    let log: String = lines.map(|line| format!("{line}\n")).concat().repeat(50);
    let zones = "net,zone\n192.0.2.0/24,lab\n";
    assert_eq!(join(zones, &log, "--keys --columns 1").ok(), "lab\nlab\n\n".repeat(50));
    assert_eq!(
        join("200,ok\n404,gone\n", &log, "--keys --columns 7").ok(),
        "ok\ngone\nok\n".repeat(50)
    );
    let opening_with =
        |first| join(zones, &log.replacen("192.0.2.7", first, 1), "--keys --columns 1");
    assert_eq!(opening_with("fe80::1").ok(), "lab\nlab\n\n".repeat(50).replacen("lab", "", 1));
    assert_eq!(opening_with("host.example").fails(1, "line 1"), "");
}

#[test]
fn a_file_with_two_readings_is_refused_with_the_option_that_decides() {
    let stray_quotes = "id\ttext\n1\t\"Wait\n2\tplain\n3\tpipe 12\"\n";
    let prompts = "id,text\n1,Name: \n2,Quit\n";
    for (table, query, option, answer) in [
        (stray_quotes, "2", "--table-no-quotes", "plain\n"),
        (stray_quotes, "2", "--table-quotes", "\n"),
        ("id\ttext\n1\t\"Wait\n2\tplain\n", "1", "--table-no-quotes", "\"\"\"Wait\"\n"),
        (prompts, "1", "--table-no-trim", "\"Name: \"\n"),
        (prompts, "1", "--table-trim", "Name:\n"),
        ("id,text\n1,Suite # 5\n", "1", "--table-no-comments", "Suite # 5\n"),
        ("code,2026\n1,5\n", "1", "--table-header", "5\n"),
    ] {
        join(table, query, "--keys").fails(1, option);
        assert_eq!(join(table, query, &format!("--keys {option}")).ok(), answer);
    }
    assert_eq!(join("id , text\n1 , Name: \n2 ,Quit \n", "2", "--keys").ok(), "Quit\n");
    join("a;b,c\n", "a", "--keys --key-type text").fails(1, "--table-delimiter");
    let passwd = "root:x:0\nbin:x:2\n";
    assert_eq!(
        join("0,me\n", passwd, "--keys --columns 3 --delimiter : --append").ok(),
        "root:x:0:me\nbin:x:2:\n"
    );
    let far_down = format!("id,note\n{}1,\"a\n1,b\n1,c\"\n{0}", "1,x\n".repeat(900));
    join("1,one\n", &far_down, "--keys --columns id").fails(1, "line 902: a quote joins 3 lines");
}

#[test]
fn queries_are_in_the_tables_radix() {
    let codes = "k,v\n0A,ten\n10,sixteen\n";
    assert_eq!(
        join(codes, &"0a\n10\n".repeat(99), "--keys --radix 16").ok(),
        "ten\nsixteen\n".repeat(99)
    );
    let (scripts, ucd) =
        ("0029 ; Common\n0041..005A ; Latin\n3008 ; Common\n", "--format ucd --default none");
    assert_eq!(
        join(scripts, "0041\nU+0041\n65\n005A\n0x3008\n", ucd).ok(),
        "Latin\n".repeat(4) + "Common\n"
    );
    join(scripts, "3008\n", ucd).fails(1, "--radix 16 or --radix 10");
    assert_eq!(join(scripts, "3008\n", &format!("{ucd} --radix 16")).ok(), "Common\n");
}

#[test]
fn an_error_shows_a_key_and_a_text_as_the_file_has_them() {
    for (table, options, key) in [
        ("0A,1\n0A,2\n", "--radix 16", "0A"),
        ("0x1f..0x2f,1\n0x2a,2\n", "", "0x2a"),
        ("10.0.0.0-10.0.0.9,1\n10.0.0.7,2\n", "", "10.0.0.7"),
        ("use --header,1\nuse --header,2\n", "--key-type text", "`use --header`"),
    ] {
        let saying = format!("line 2: the key {key} has another value on line 1");
        join(table, "", &format!("--keys {options} --table-no-header")).fails(1, &saying);
        Project::with("t", table)
            .pack(&format!("t --keys {options} --no-header"))
            .fails(1, &saying);
    }
}

#[test]
fn a_wide_file_is_read_in_one_pass() {
    let cells =
        |cell: fn(usize) -> String| (0..100_000).map(cell).collect::<Vec<String>>().join(",");
    let (header, row) = (cells(|at| format!("c{at}")), cells(|at| at.to_string()));
    let table = format!("{header}\n{row}\n");
    assert!(join(&table, "0\n", "--keys").ok() == format!("{}\n", &row[2..]));
    assert_eq!(join(&table, "0\n", "--column c99999").ok(), "99999\n");
    Project::with("t", &table).pack("t --keys").fails(1, "99999 columns are more than the limit");
}

#[test]
fn a_given_delimiter_splits_counts_titles_and_rows() {
    let game = |input: &str| Project::with("q", input).run(DABIAO, "game -i q --delimiter :").ok();
    for input in ["1:2:2\n", "1\n1:2:2\n", "Games\n1:2:2 # even\n", "a:x:d:h\n2:y # z:2:1\n"] {
        assert_eq!(game(input), "0.500000\n", "{input}");
    }
    let list = Project::with("t", "Values\n7:8\n9:10\n");
    assert_eq!(list.evaluate("t --delimiter :", "t_get(2)"), "9");
    assert_eq!(list.evaluate("t --delimiter : --column 2", "t_get(1)"), "10");
}

#[test]
fn a_mistyped_number_is_blamed_rather_than_the_header_above_it() {
    let project = Project::with("t", "word,token\nif,about 1\nelse,2\nwhile,3\n");
    project.pack("t --keys --key-type text -o t.h").fails(1, "line 2: the value in column 2");
}
