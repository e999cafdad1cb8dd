#include "tests/unit/check.h"

#include "base/files/files.h"
#include "base/platform/process.h"
#include "base/records/json.h"
#include "base/records/share.h"
#include "shadercost/malioc.h"

static ScResult *sample(void)
{
    g_autofree char *text = sc_file_read_text(SC_SOURCE_DIR "/fixtures/reports/terrain.vert.txt", SC_MIB, NULL);
    ScResult *result = sc_malioc_parse_report(text, "terrain", NULL);
    result->shader = g_strdup("a \"b\"\\\n\x01\xC3\xA9.vert");
    sc_figure_set_word(result->properties, "mode", "fast");
    return result;
}

static void check_equal(const void *a, const void *b)
{
    g_autofree char *first = sc_digest(a);
    g_autofree char *second = b ? sc_digest(b) : NULL;
    CHECK_TEXT(second, first);
}

TEST(packing_and_cloning_keep_everything)
{
    g_autoptr(ScResult) result = sample();
    g_autoptr(GByteArray) packed = g_byte_array_new();
    sc_pack(result, packed);
    g_autoptr(ScResult) unpacked = sc_unpack(&ScResult_type, packed->data, packed->len);
    g_autoptr(ScResult) copy = sc_clone(result);
    check_equal(result, unpacked);
    check_equal(result, copy);
    for (guint length = 0; length < packed->len; length++)
        CHECK(sc_unpack(&ScResult_type, packed->data, length) == NULL);
}

TEST(a_frozen_record_outlives_its_bytes_and_its_clone_can_change)
{
    g_autoptr(ScResult) result = sample();
    GBytes *packed = sc_pack_bytes(result);
    for (size_t length = 0; length < g_bytes_get_size(packed); length++) {
        g_autoptr(GBytes) part = g_bytes_new_from_bytes(packed, 0, length);
        CHECK(sc_unpack_frozen(&ScResult_type, part) == NULL);
    }
    g_autoptr(ScResult) frozen = sc_unpack_frozen(&ScResult_type, packed);
    g_bytes_unref(packed);
    g_autoptr(ScResult) copy = sc_clone(frozen);
    sc_set_text(&copy->shader, "other.vert");
    sc_texts_add(copy->adjustments, "one");
    CHECK_INT(copy->links_with->len, 0);
    check_equal(result, frozen);
}

TEST(a_change_to_any_bit_changes_the_packed_hash)
{
    for (size_t size = 1; size < 70; size++) {
        uint8_t data[70] = {0};
        g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
        const uint64_t whole = sc_packed_hash(bytes);
        for (size_t bit = 0; bit < 8 * size; bit++) {
            data[bit / 8] = (uint8_t)(1U << bit % 8);
            CHECK(sc_packed_hash(bytes) != whole);
            data[bit / 8] = 0;
        }
    }
}

TEST(json_escapes_a_character_wherever_it_stands)
{
    static const char *const cases[][2] = {{"\"", "\\\""},      {"\\", "\\\\"},           {"\n", "\\n"},
                                           {"\x1f", "\\u001f"}, {"\xC3\xA9", "\xC3\xA9"}, {"\xFF", "\\ufffd"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (int before = 0; before < 20; before++) {
            g_autofree char *text = g_strdup_printf("%*s%s%*s", before, "", cases[i][0], 20 - before, "");
            g_autofree char *expected = g_strdup_printf("\"%*s%s%*s\"", before, "", cases[i][1], 20 - before, "");
            g_autoptr(GString) written = g_string_new(NULL);
            sc_json_write_text(text, written);
            CHECK_TEXT(written->str, expected);
        }
    }
}

TEST(json_in_a_file_is_the_same_as_in_memory)
{
    static const int counts[] = {0, 1, 64, 65, 3000};
    g_autoptr(ScScratch) folder = sc_scratch_new(NULL);
    g_autofree char *path = sc_path_join(folder, "r.json");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(ScResult) result = sample();
        for (int line = 1; line <= counts[i]; line++)
            sc_result_add_message(result, SC_SEVERITY_NOTE, line, "a message");
        g_autoptr(GString) expected = g_string_new(NULL);
        sc_json_write(result, expected);
        REQUIRE(sc_file_produce(path, sc_json_produce, result, NULL));
        g_autofree char *written = sc_file_read_text(path, SC_MIB, NULL);
        CHECK_TEXT(written, expected->str);
    }
}

TEST(json_gives_back_every_bit_of_a_number)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(ScResult) result = sample();
    for (int i = 0; i < 500; i++) {
        result->frame_share = g_rand_double(random) * pow(10, g_rand_int_range(random, -12, 18));
        result->frame_ms = g_rand_int_range(random, -99999, 99999) / 1000.0;
        g_autoptr(GString) text = g_string_new(NULL);
        sc_json_write(result, text);
        g_autoptr(ScResult) read = sc_json_parse(&ScResult_type, text->str, text->len, "r.json", NULL);
        check_equal(result, read);
    }
}

TEST(bad_results_files_are_refused_with_a_line)
{
    static const char *const cases[][2] = {
        {"", "r.json:1: the JSON is cut short"},
        {"{\"results\": []}", "\"format\" is missing"},
        {"{\"format\": 2}", "upgrade shadercost"},
        {"{\"format\": 1,\n\"results\": [\n{\"shader\": 3}]}", "r.json:3: \"shader\" has a value"},
        {"{\"format\": 1,\n\"results\": [{\"shader\": \"a\", \"status\": \"fine\"}]}", "r.json:2: \"status\""},
        {"{\"format\": 1,\n\"results\": [\n{\"shader\": ", "r.json:3: this is not valid JSON"},
        {"{\"format\": 1}\n{\"format\": 1}", "r.json:2: text follows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        CHECK(sc_results_parse(cases[i][0], "r.json", &error) == NULL);
        CHECK_HAS(error ? error->message : NULL, cases[i][1]);
    }
}

TEST(text_cannot_drive_a_terminal_or_a_log)
{
    g_autofree char *shown = sc_printable("a\033[2J\n  ::error::x ##[group] std::y");
    CHECK_TEXT(shown, "a\\x1b[2J\n  \\x3a:error::x \\x23#[group] std::y");
}
