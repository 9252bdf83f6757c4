//! Reads the tables in `engine/dom/api`.
//!
//! A heading is `sort, name, superclass`. Each member under it starts with a tab, and is
//! `kind, name, parameters, result, replacement`, where a replacement of `-` means deprecated with none known.
//! The kind `old` lists deprecated spellings: `old=New`, or just `old` if only the case differs.

use studlink_dom::API_TABLES;

use super::{Kind, Member, Owners, Sort};

pub(super) fn read() -> Owners {
    let (mut owners, mut old_spellings) = (Owners::new(), Vec::new());
    for table in API_TABLES {
        let (mut key, mut added) = ((Sort::Class, ""), Vec::new());
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let mut fields = line.split('\t');
            match [(); 6].map(|()| fields.next().unwrap_or_default()) {
                ["", "old", names, ..] => old_spellings.extend(names.split(' ').map(|name| (key, name))),
                ["", kind, name, parameters, result, replacement] => {
                    let replacement = (!replacement.is_empty()).then(|| replacement.trim_matches('-'));
                    let member =
                        Member { kind: kind_named(kind), name, parameters, result: result.into(), replacement };
                    added.push((key, member));
                }
                [sort, name, superclass, ..] => {
                    key = (sort_named(sort), name);
                    let owner = owners.entry(key).or_default();
                    owner.superclass = owner.superclass.or(Some(superclass).filter(|it| !it.is_empty()));
                    owner.is_described = true;
                }
            }
        }
        for (key, member) in &added {
            owners.entry(*key).or_default().members.retain(|earlier| earlier.name != member.name);
        }
        added.into_iter().for_each(|(key, member)| owners.entry(key).or_default().members.push(member));
    }
    for (key, spelling) in old_spellings {
        let (name, current) = spelling.split_once('=').unwrap_or((spelling, spelling));
        let members = &mut owners.entry(key).or_default().members;
        let originals = members.iter().filter(|it| it.name.eq_ignore_ascii_case(current));
        let twins: Vec<_> = originals.map(|it| Member { name, replacement: Some(it.name), ..it.clone() }).collect();
        assert!(!twins.is_empty(), "{} has no {current}", key.1);
        members.extend(twins);
    }
    owners
}

fn sort_named(word: &str) -> Sort {
    match word {
        "class" => Sort::Class,
        "datatype" => Sort::Datatype,
        "library" => Sort::Library,
        _ => panic!("{word:?} is no heading"),
    }
}

fn kind_named(word: &str) -> Kind {
    match word {
        "property" => Kind::Property,
        "constant" => Kind::Constant,
        "method" => Kind::Method,
        "function" => Kind::Function,
        "event" => Kind::Event,
        "callback" => Kind::Callback,
        _ => panic!("{word:?} is no kind of member"),
    }
}
