using System;
using System.Runtime.InteropServices;

namespace Reprise.Client
{
    enum Form
    {
        Bytes,
        Json
    }

    enum SyncTask
    {
        None,
        StoreRecord,
        StorePack,
        CatchUp,
        CommitSave,
        GetContent,
        LoadRules
    }

    enum Storing
    {
        Done,
        Failed,
        Taken
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeFile
    {
        public IntPtr Name;
        public IntPtr Data;
        public UIntPtr Size;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate ErrorCode ScriptCallback(IntPtr context, IntPtr request, UIntPtr size, IntPtr reply);

    /// <summary>The functions of reprise.h, in its order.</summary>
    static class Native
    {
#if (REPRISE_STATIC || UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
        const string Name = "__Internal";
#else
        const string Name = "reprise";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        /// <summary>The version of the header that these follow.</summary>
        public const uint AbiVersion = 2;

        [DllImport(Name, CallingConvention = C)]
        public static extern uint reprise_abi_version();

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_buffer_new();

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_buffer_free(IntPtr buffer);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_buffer_data(Handle buffer);

        [DllImport(Name, CallingConvention = C)]
        public static extern UIntPtr reprise_buffer_size(Handle buffer);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_buffer_resize(IntPtr buffer, UIntPtr size);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_supply_cipher(ChaCha20 chacha20, Blake2b blake2b);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_library_new(out IntPtr library, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_library_free(IntPtr library);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_library_games(Handle library, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_library_add_content(
            Handle library, byte[] game, NativeFile[] files, UIntPtr count, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_library_add_rules(
            Handle library, ScriptCallback script, IntPtr context, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern long reprise_game_tick(Handle game);

        [DllImport(Name, CallingConvention = C)]
        public static extern uint reprise_game_rules_version(Handle game);

        [DllImport(Name, CallingConvention = C)]
        public static extern int reprise_game_always_on(Handle game);

        [DllImport(Name, CallingConvention = C)]
        public static extern int reprise_game_finished(Handle game);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_game_read(Handle game, Part part, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_game_file(Handle game, byte[] name, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_game_ask(
            Handle game, byte[] question, Form form, byte[] request, UIntPtr size, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_game_listen(Handle game, Listening level, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_game_take_events(Handle game, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_start(
            Handle library, byte[] game, ulong seed, long epoch, Form form, byte[] setup, UIntPtr size,
            out IntPtr play, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_open(
            Handle library, byte[] save, UIntPtr size, out IntPtr play, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_play_free(IntPtr play);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_play_game(Handle play);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_send(
            Handle play, Form form, byte[] command, UIntPtr size, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_press(Handle play, byte[] held, byte[] pressed, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_advance(Handle play, long ticks, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_bot(Handle play, ulong seed, long ticks, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_play_snapshot(Handle play);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_play_roll_back(Handle play, Handle snapshot);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_log(Handle play, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern UIntPtr reprise_play_log_count(Handle play);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_play_set_clock(Handle play, long serverNow, long localNow);

        [DllImport(Name, CallingConvention = C)]
        public static extern long reprise_play_ticks_due(Handle play, long localNow);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_rebase(
            Handle play, byte[] head, UIntPtr size, UIntPtr answered, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_record(
            Handle play, Detail detail, UIntPtr mostBytes, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_play_recording(Handle play, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_sync_new(
            Handle library, byte[] nonce, byte[] record, UIntPtr recordSize, byte[] pack, UIntPtr packSize,
            out IntPtr sync, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_free(IntPtr sync);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_carry_on(Handle sync);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_sync_play(Handle sync);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_update(Handle sync, long steadyNow, long wallNow);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_sync_send(
            Handle sync, Form form, byte[] command, UIntPtr size, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_flush(Handle sync);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_claim_whole(Handle sync, int whole);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_sync_report(Handle sync, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern SyncTask reprise_sync_next(Handle sync, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_stored(Handle sync, Storing outcome);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_answered(Handle sync, byte[] reply, UIntPtr size);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_sync_failed(Handle sync, Trouble trouble, byte[] message);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_open(
            Handle library, byte[] file, UIntPtr size, out IntPtr replay, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern void reprise_replay_free(IntPtr replay);

        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr reprise_replay_game(Handle replay);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_outline(Handle replay, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_check(Handle replay, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_diff(Handle left, Handle right, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_commands(
            Handle replay, long from, long to, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_seek(Handle replay, long tick, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_advance(Handle replay, long ticks, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_step(Handle replay, Form form, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_seek_within(
            Handle replay, long tick, UIntPtr commands, Handle result);

        [DllImport(Name, CallingConvention = C)]
        public static extern ErrorCode reprise_replay_read_seat(
            Handle replay, uint seat, SeatPart part, Form form, Handle result);
    }
}
