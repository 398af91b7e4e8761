//! A desk follows its documents, and no others get what it has.

use std::fs;

use super::*;

const NOTES: &str =
    "## 几点开馆？\n\n八点半。\n\n## 能借泳帽吗？\n\n能。\n\n## 有停车场吗？\n\n有。\n";

fn start(home: &Home, folder: &str) -> Application {
    let flags = Flags { docs: Some(home.path(folder)), ..home.flags() };
    Application::open(
        Settings::from_parts(&flags, &Environment::default()).unwrap(),
        RUNTIME.handle().clone(),
    )
    .unwrap()
}

/// How many lessons the folder's desk has, and how many notices its start gives.
fn open(home: &Home, folder: &str) -> (usize, usize) {
    let application = start(home, folder);
    let (notices, desk) =
        (application.notices_about(&application.settings.assistant), application.desk().unwrap());
    desk.teacher().apply().unwrap();
    (desk.teacher().lessons().unwrap().len(), notices.len())
}

fn taught() -> Home {
    let home = Home::new();
    home.write("a/须知.md", NOTES);
    let desk = start(&home, "a").desk().unwrap();
    desk.teacher().answer("能带饮料吗", "能。").unwrap();
    desk.teacher().apply().unwrap();
    home
}

#[test]
fn a_desk_follows_a_rename_and_a_move_to_another_disk() {
    let home = taught();
    fs::rename(home.path("a"), home.path("b")).unwrap();
    assert_eq!([open(&home, "b"), open(&home, "b")], [(1, 1), (1, 0)]);
    home.write("c/须知.md", NOTES.replace("八点半", "九点"));
    fs::remove_dir_all(home.path("b")).unwrap();
    assert_eq!(open(&home, "c"), (1, 1));
}

#[test]
fn a_stranger_at_the_old_path_gets_nothing_whichever_is_opened_first() {
    for order in [["a", "b"], ["b", "a"]] {
        let home = taught();
        fs::rename(home.path("a"), home.path("b")).unwrap();
        home.write("a/须知.md", "## 几点开馆？\n\n十点。\n");
        assert_eq!(
            order.map(|folder| open(&home, folder).0),
            order.map(|folder| usize::from(folder == "b"))
        );
    }
}

#[test]
fn a_copy_is_a_new_desk_and_a_folder_swapped_for_its_next_edition_is_not() {
    let home = taught();
    home.write("b/须知.md", NOTES);
    assert_eq!([open(&home, "b"), open(&home, "a")], [(0, 1), (1, 0)]);
    home.write("c/新须知.md", NOTES.replace("八点半", "九点"));
    fs::rename(home.path("a"), home.path("old")).unwrap();
    fs::rename(home.path("c"), home.path("a")).unwrap();
    assert_eq!(open(&home, "a"), (1, 0));
}

#[test]
fn where_it_is_unclear_each_start_asks_until_the_user_chooses() {
    let home = taught();
    fs::remove_file(home.path("a/须知.md")).unwrap();
    home.write("a/新.md", "## 几点闭馆？\n\n十点。\n");
    assert_eq!([open(&home, "a"), open(&home, "a")], [(0, 1), (0, 1)]);
    let application = start(&home, "a");
    application.registry().unwrap().choose(&application.settings.assistant, 1).unwrap();
    assert_eq!(open(&home, "a"), (1, 0));
}

#[test]
fn a_running_desk_does_not_take_a_stranger_for_its_folder() {
    let home = taught();
    let desk = start(&home, "a").desk().unwrap();
    desk.teacher().apply().unwrap();
    fs::rename(home.path("a"), home.path("b")).unwrap();
    home.write("a/别的.md", "## 末班车几点？\n\n十点。\n");
    assert!(desk.teacher().apply().is_err());
    assert_eq!(open(&home, "b").0, 1);
}
