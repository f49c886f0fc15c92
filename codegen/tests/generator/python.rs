//! Runs the Python that is printed for values that are more than one number.

use dabiao_codegen::{Error, Table};

use crate::compiled;

#[test]
fn each_kind_of_value_has_its_python_type() -> Result<(), Error> {
    let kinds =
        |name: &str| Table::from_fn(name, 0..99_u8, |i| i % 3)?.labelled(["class", "name", "2 b"]);
    let others = Table::from_fn("t", 0..99_u8, |i| (f32::from(i) / 4.0, [-i16::from(i), 7]))?;
    let tables = [
        kinds("kind")?,
        Table::zip([kinds("record")?, others])?.with_fields(["from", "rest"])?,
        Table::from_fn("mixed", 0..99_u8, |i| (char::from(i + 150), i % 2 == 0, [i]))?,
    ];
    let script = r#"
import enum
assert issubclass(kind_value, enum.IntEnum) and record_value._fields == ("from_", "rest")
for i in range(99):
    assert kind_get(i) is (kind_value.class_, kind_value["name"], kind_value.n2_b)[i % 3]
    assert record_get(i).from_ is record_label(i % 3)
    assert record_get(i).rest == (i / 4, (-i, 7))
    assert repr(mixed_get(i)) == repr((chr(i + 150), i % 2 == 0, (i,)))
assert kind_get(99) is record_get(-1) is mixed_get(256) is None
"#;
    let printed = tables.iter().map(|table| Ok(table.pack()?.to_python()));
    compiled::run_python(&(printed.collect::<Result<String, Error>>()? + script));
    Ok(())
}
