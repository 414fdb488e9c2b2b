//! Parses a document of TOML into tables, and prints them again.

use portable::Driver;
use toml::Table;

fn random_value(driver: &mut Driver, depth: usize) -> String {
    match driver.random_below(if depth < 2 { 9 } else { 7 }) {
        0 => driver.random_below(1_000_000).to_string(),
        1 => format!("{}.{}", driver.random_below(1000), driver.random_below(1000)),
        2 => (driver.random_below(2) == 0).to_string(),
        3 => format!("20{:02}-03-1{}T07:32:00Z", driver.random_below(100), driver.random_below(10)),
        4 => format!("'{}'", driver.random_word()),
        5 | 6 => format!("\"{} {}\\t{}\"", driver.random_word(), driver.random_word(), driver.random_word()),
        7 => {
            let items: Vec<String> = (0..driver.random_below(6)).map(|_| random_value(driver, depth + 1)).collect();
            format!("[{}]", items.join(", "))
        }
        _ => format!("{{ {} = {} }}", driver.random_word(), random_value(driver, depth + 1)),
    }
}

fn main() {
    let mut driver = Driver::start();
    let (sections, most_keys, rounds) = if driver.is_training { (150, 30, 40) } else { (400, 16, 200) };
    let mut document = String::new();
    for section in 0..sections {
        document += &format!("\n# {}\n[group{}.{}{section}]\n", driver.random_word(), section % 20, driver.random_word());
        for key in 0..driver.random_below(most_keys) {
            document += &format!("{}_{key} = {}\n", driver.random_word(), random_value(&mut driver, 0));
        }
    }
    for round in 0..rounds {
        let table: Table = document.parse().unwrap();
        driver.add_number(table.len() as u64);
        if round % 4 == 0 {
            driver.add_bytes(table.to_string().as_bytes());
        }
    }
    driver.print_checksum();
}
