//! The host's answers.

fn main() {
    println!("digests {} {} {}", checks::game(), checks::rod(), checks::snowman());
}
