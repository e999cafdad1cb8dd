#include "tests/unit/check.h"

#include "base/files/tree.h"
#include "base/platform/process.h"
#include "base/platform/windows/win32.h"

#include <errno.h>

TEST(every_spelling_gives_one_path)
{
    static const char *const cases[][3] = {
        {"a\\b", "C:/x", "C:/x/a/b"},
        {"..\\..\\a", "C:/x", "C:/a"},
        {"..", "C:/x", "C:/"},
        {"a", "C:/", "C:/a"},
        {"d:\\a\\.\\b\\", "C:/x", "D:/a/b"},
        {"d:\\", "C:/x", "D:/"},
        {"\\a", "C:/x", "C:/a"},
        {"\\\\?\\C:\\a", "D:/", "C:/a"},
        {"\\\\?\\UNC\\server\\share\\a", "D:/", "//server/share/a"},
        {"\\\\server\\share", "D:/", "//server/share/"},
        {"../../b", "//server/share/a", "//server/share/b"},
        {"/b", "//server/share/a", "//server/share/b"},
        {"../b", "/x/y", "/x/b"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        test_row(cases[i][0]);
        g_autofree char *path = sc_path_absolute(cases[i][0], cases[i][1]);
        CHECK_TEXT(path, cases[i][2]);
    }
}

TEST(paths_are_relative_only_within_a_drive)
{
    static const char *const cases[][3] = {
        {"C:/a/b", "C:/", "a/b"},     {"C:/x", "C:/a/b", "../../x"},          {"C:/", "C:/a", ".."},
        {"D:/a/b", "C:/a", "D:/a/b"}, {"//s/one/a", "//s/two/", "//s/one/a"}, {"//s/one/a", "//s/one/b", "../a"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *relative = sc_path_relative(cases[i][0], cases[i][1]);
        CHECK_TEXT(relative, cases[i][2]);
    }
    CHECK(sc_path_is_within("C:/a", "C:/") && !sc_path_is_within("D:/a", "C:/"));
}

TEST(going_up_ends_at_a_root)
{
    static const char *const paths[] = {"C:/a", "//server/share/a"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        test_row(paths[i]);
        g_autofree char *root = g_path_get_dirname(paths[i]);
        g_autofree char *above = g_path_get_dirname(root);
        CHECK(!sc_path_is_root(paths[i]) && sc_path_is_root(root));
        CHECK_TEXT(above, root);
    }
}

TEST(a_path_longer_than_max_path_is_written_listed_read_and_removed)
{
    char *scratch = sc_scratch_new(NULL);
    g_autofree char *top = g_strdup(scratch);
    g_autofree char *name = g_strnfill(100, 'n');
    g_autofree char *path = sc_path_join(scratch, name, name, name, "水.frag");
    CHECK(sc_file_write(path, "a\r\nb\n\x1a", 6, NULL));
    g_autoptr(ScTree) tree = sc_tree_new();
    g_autoptr(GPtrArray) listed = sc_tree_list(tree, scratch, NULL);
    CHECK_TEXT(listed && listed->len == 1 ? listed->pdata[0] : NULL, path);
    g_autofree char *text = sc_file_read_text(path, SC_MIB, NULL);
    CHECK_TEXT(text, "a\r\nb\n\x1a");
    sc_scratch_remove(scratch);
    CHECK(!g_file_test(top, G_FILE_TEST_EXISTS));
}

TEST(a_file_that_an_editor_holds_stops_the_whole_replacement)
{
    g_autoptr(ScScratch) scratch = sc_scratch_new(NULL);
    g_autoptr(GPtrArray) paths = sc_texts_new();
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (int i = 0; i < 2; i++) {
        g_ptr_array_add(paths, g_strdup_printf("%s/%d.frag", scratch, i));
        g_ptr_array_add(contents, g_bytes_new_static("new", 3));
        REQUIRE(sc_file_write(paths->pdata[i], "old", 3, NULL));
    }
    HANDLE editor = CreateFileA(paths->pdata[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    guint culprit = 0;
    CHECK_INT(sc_system_replace_all(paths, contents, &culprit), EBUSY);
    CHECK_INT(culprit, 1);
    g_autofree char *kept = sc_file_read_text(paths->pdata[0], SC_MIB, NULL);
    CHECK_TEXT(kept, "old");

    g_autoptr(GError) error = NULL;
    CHECK(!sc_file_write(paths->pdata[1], "", 0, &error) && strstr(error->message, "another program has it open"));

    CloseHandle(editor);
    CHECK_INT(sc_system_replace_all(paths, contents, &culprit), 0);
    g_autofree char *replaced = sc_file_read_text(paths->pdata[1], SC_MIB, NULL);
    CHECK_TEXT(replaced, "new");
    g_autoptr(GDir) listing = g_dir_open(scratch, 0, NULL);
    int count = 0;
    while (g_dir_read_name(listing))
        count++;
    CHECK_INT(count, 2);
}
