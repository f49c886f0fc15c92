//! Files that could be read in more than one way: each is read rightly, noted or refused.
//!
//! A misread input is the one mistake that the proof cannot catch, since it checks a lookup against
//! the values as they were read. So where an array depends on the preprocessor, an attribute or
//! later code, or a line may be either data or a directive, `pack` must not guess in silence.

use crate::support::packed::{assert_gives, assert_reads, pack};

#[test]
fn an_ambiguous_array_is_refused_with_a_reason_or_a_remedy() {
    for (text, saying) in [
        ("#ifdef S\nconst char\n#else\nconst int\n#endif\nt[] = {3};", "--cc"),
        (
            "#ifdef S\ntypedef short T;\n#else\ntypedef signed char T;\n#endif\nT t[] = {200};",
            "several definitions",
        ),
        ("#if A\ntypedef char u8;\n#else\ntypedef short u8;\n#endif\nu8 t[] = {1};", "--cc"),
        ("#if A\n#define T short\n#else\n#define T long\n#endif\nunsigned T t[] = {1};", "--cc"),
        ("#if A\n#define double float\n#endif\ndouble t[] = {0.1};", "--cc"),
        ("#if A\ntypedef char u8;\n#else\ntypedef short u8;\n#endif\nint t[] = {(u8)300};", "--cc"),
        ("int __attribute__((mode(QI))) t[] = {300};", "--cc"),
        ("int t[] __attribute__((__mode__(HI))) = {70000};", "--cc"),
        ("int t [[gnu::vector_size(8)]] [] = {1, 2};", "--cc"),
        ("typedef int s32 __attribute__((mode(QI)));\ns32 t[] = {300};", "--cc"),
        ("#define SMALL __attribute__((mode(QI)))\nint SMALL t[] = {300};", "--cc"),
        ("unsigned _BitInt(4) t[] = {17};", "--cc"),
        ("unsigned WIDTH t[] = {300};", "--cc"),
        ("const float N = 5;\nint t[N / 2 * 2] = {1};", "--cc"),
        ("const Flag N = 5;\nint t[N] = {1};", "--cc"),
        ("int t[5.0 / 2 * 2] = {1};", "--cc"),
        ("#define N 8\n#undef N\nenum { N = 3 };\nint t[N] = {1};", "--cc"),
        ("enum { B0 = 31 };\nint t[] = {B0};", "--cc"),
        ("typedef struct { int a, b; } P;\nP t[] = {{1, 2}};", "--cc"),
        ("int t[] = {1, 2};\nvoid f(void) { t[0] += 9; }", "line 2, column 16: `t` is changed"),
        ("t = [1, 2]\nt = t + t[::-1]", "`t` is changed"),
        ("t = [1, 2]\nfor i in range(2): t[i] = i", "`t` is changed"),
        ("fn f() { let mut t = [1, 2]; t.reverse(); }", "`t` is changed"),
    ] {
        pack("", text).fails(1, saying);
    }
}

#[test]
fn what_may_surprise_an_arrays_author_is_noted() {
    for (text, values, saying) in [
        ("short t[3] = {1, 2};", &[1, 2, 0][..], "line 1"),
        ("extern const int t[3];\nconst int t[] = {1, 2};", &[1, 2, 0], "line 2"),
        ("unsigned char t[] = {128, 256};", &[128, 0], "wraps to 0"),
        ("char t[] = {\n1, // \\\n2,\n3};", &[1, 3], "line 2, column 7: this backslash"),
        ("int t[] = {1, 2};\nvoid f(void) { shuffle(t); }", &[1, 2], "may be changed"),
    ] {
        pack("", text).ok_with_note(saying);
        assert_reads("--type auto", text, values);
    }
    assert_reads(
        "--type auto",
        "typedef short a, u8;\nu8 __attribute__((aligned(4))) t[] = {300};",
        &[300],
    );
    let only_read: &str =
        "int t[] = {1, 2};\nint f(int i) { return t[i] == 2 ? sizeof t : s.t[0]++; }";
    assert_eq!(pack("", only_read).err, "");
}

#[test]
fn a_line_that_may_be_a_directive_or_data_is_refused() {
    for (options, text, saying) in [
        ("--scale 100 --column 2", "LUT_1D_SIZE 2\n0.0 0.1 0.2\n0.5 0.6 0.7\n", "line 1"),
        ("", "# ndims: 2\n 1 3\n 10\n 20\n 30\n", "line 2: this row may give the size"),
        ("--radix 16", "@0A\n11\n22\n", "line 1: `@0A` sets an address"),
        ("--radix 16", "memory_initialization_vector=FF,\n0B,\nFE;\n", "line 1"),
        ("--keys --labels", "code,zone\nSW1A,north\n10115,east\n", "line 2"),
    ] {
        pack(options, text).fails(1, saying);
    }
}

#[test]
fn a_hash_within_a_row_is_text() {
    let pumps: &str = "id,name,x\n1,Pump # 1,1\n2,Pump # 2,1\n";
    assert_gives("--keys --labels --column name", pumps, &[(1, "0"), (2, "1")]);
    let at_the_end: &str = "id,name\n1,Pump # 1\n2,Pump # 2\n";
    pack("--keys --labels", at_the_end).fails(1, "line 2: the `#` in `Pump # 1`");
    assert_gives("--keys --labels --no-comments", at_the_end, &[(1, "0"), (2, "1")]);
    let commented: &str = "id,name\n1,red # warm\n2,red\n";
    pack("--keys --labels", commented).fails(1, "--comments or --no-comments");
    assert_gives("--keys --labels --comments", commented, &[(1, "0"), (2, "0")]);
}
